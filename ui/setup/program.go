package setup

import (
	"context"
	"regexp"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/google/shlex"

	"omacrew/agents/grant"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// programDialog takes the command of an ACP program, or the path of an Agent that is built in.
type programDialog struct {
	Dialog        view.Sheet
	Problem       adw.Banner
	Name, Command adw.EntryRow
	Hint          *gtk.Label
	Save          *gtk.Button
}

// saveProgram stores what was typed into the dialog. It runs off the main thread.
type saveProgram func(ctx context.Context, actor grant.Actor, name, command string) error

// present shows the dialog, which stays open if save fails.
func (d *programDialog) present(views *view.Context, parent gtk.Widgetter, save saveProgram, saved func()) {
	d.Save.ConnectClicked(func() {
		actor, name, command := views.Actor(), d.Name.Text(), d.Command.Text()
		d.Save.SetSensitive(false)
		d.Problem.SetRevealed(false)
		work := func(ctx context.Context) (struct{}, error) { return struct{}{}, save(ctx, actor, name, command) }
		view.Async(views, work, func(_ struct{}, err error) {
			d.Save.SetSensitive(true)
			if err != nil {
				view.ShowProblem(d.Problem, err)
				return
			}
			d.Dialog.Close()
			saved()
		})
	})
	d.Dialog.Present(parent)
	if d.Name.Visible() {
		d.Name.GrabFocus()
	} else {
		d.Command.GrabFocus()
	}
}

// editCommand changes the command of an ACP program, or adds a program if agent is the zero value. It then calls
// saved with the Agent's id.
func editCommand(
	views *view.Context,
	services Services,
	parent gtk.Widgetter,
	agent roster.Info,
	saved func(id string),
) {
	d := &programDialog{}
	view.Build(uiFiles, "program-dialog.ui", d)
	if agent.ID != "" {
		d.Dialog.SetTitle(view.Plain(agent.Name))
		d.Save.SetLabel(i18n.T("_Save"))
		d.Name.SetText(view.Plain(agent.ID))
		d.Name.SetVisible(false)
		d.Command.SetText(view.Plain(joinCommand(agent.Command)))
	}
	d.present(views, parent, func(ctx context.Context, actor grant.Actor, name, line string) error {
		command, err := shlex.Split(line)
		if err != nil {
			return i18n.Errorf("The command has a quote or a backslash that is not closed.")
		}
		agent, err = services.Roster.AddAgent(ctx, actor, name, command)
		return err
	}, func() { saved(agent.ID) })
}

// editPath changes where the program of a built-in Agent is.
func editPath(views *view.Context, services Services, parent gtk.Widgetter, agent roster.Info) {
	d := &programDialog{}
	view.Build(uiFiles, "program-dialog.ui", d)
	d.Dialog.SetTitle(view.Plain(agent.Name))
	d.Save.SetLabel(i18n.T("_Save"))
	d.Name.SetVisible(false)
	d.Command.SetTitle(i18n.T("Path"))
	d.Command.SetText(view.Plain(agent.Path))
	d.Hint.SetText(
		i18n.T(
			"The program to run, which for Claude Code and Codex is the ACP adapter. Leave it empty to search for it.",
		),
	)
	save := func(ctx context.Context, actor grant.Actor, _, path string) error {
		return services.Roster.SetAgentPath(ctx, actor, agent.ID, path)
	}
	d.present(views, parent, save, func() {})
}

var plainWord = regexp.MustCompile(`^[\pL\pN@%+=:,./_-]+$`)

// joinCommand writes a command as one line, which [shlex.Split] splits into the same words again.
func joinCommand(command []string) string {
	return strings.Join(view.Each(command, quote), " ")
}

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
