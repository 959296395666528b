package pi

import (
	"context"
	"slices"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
)

// Commands implements [agents.CommandLister]. It asks a Pi of its own, so that a new Thread has them too.
func (a *Agent) Commands(ctx context.Context, folder string, box *sandbox.Box) ([]agents.Command, error) {
	ctx, cancel := program.WithTimeout(ctx, a.Name(), probeTimeout)
	defer cancel()
	answers, err := a.inquire(ctx, box, a.program(), folder, "get_commands")
	if err != nil {
		return nil, err
	}
	compact := agents.Command{
		Name:        agents.CompactCommand[1:],
		Description: i18n.T("Summarise the conversation so far, to make room"),
	}
	// Pi's /llama works only in its own terminal.
	isLeftOut := func(c agents.Command) bool { return c.Name == compact.Name || c.Name == "llama" }
	return append(slices.DeleteFunc(answers[0].Data.Commands, isLeftOut), compact), nil
}
