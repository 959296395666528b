package crewtest

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

// Shell runs a script in a folder, and returns what it has printed.
func (r *Rig) Shell(folder, script string) string {
	r.T.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir, shell.Env = folder, r.Config.Env()
	printed, err := shell.CombinedOutput()
	if err != nil {
		r.T.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// NewRepository makes one below the home, whose first commit has what a script writes.
func (r *Rig) NewRepository(name, script string) string {
	r.T.Helper()
	r.Write(".gitconfig", "[user]\nname = Someone\nemail = someone@example.org\n")
	r.Shell(r.Home, "git init -q -b main '"+name+"'")
	repository := filepath.Join(r.Home, name)
	r.Shell(repository, script+"\ngit add . && git commit -q --allow-empty -m First")
	return repository
}

// Begin sends a Message to the Rig's Bot on a puppet, and waits for its Turn.
func (r *Rig) Begin(outgoing bots.Outgoing) agenttest.Turn {
	r.T.Helper()
	outgoing.Bot, outgoing.Text = r.Bot.ID, "Work"
	_, err := r.Messages.Send(granttest.Person, outgoing)
	r.Check(err)
	return r.Next(r.Bot.ID, "Work")
}

// During has a Turn report a call to its shell with that command, and does some work meanwhile.
func (r *Rig) During(turn agenttest.Turn, command string, work func()) {
	r.T.Helper()
	count := len(r.Entries(turn.Thread))
	arguments := must(json.Marshal(map[string]string{"command": command}))
	turn.Out <- agents.ToolCalled{ID: "call", Name: "bash", Arguments: arguments}
	r.Await(turn.Thread, "the call", func() bool { return len(r.Entries(turn.Thread)) > count })
	work()
	turn.Out <- agents.ToolOutput{ID: "call", Done: true}
}

// Run has a Turn run a script in its Thread's folder, as a tool call.
func (r *Rig) Run(turn agenttest.Turn, script string) {
	r.T.Helper()
	r.During(turn, script, func() { r.Shell(must(r.Store.Thread(turn.Thread)).Folder, script) })
}

// Work is a whole Turn that runs one script.
func (r *Rig) Work(outgoing bots.Outgoing, script string) store.Work {
	r.T.Helper()
	turn := r.Begin(outgoing)
	r.Run(turn, script)
	r.End(turn, "Done")
	return store.Work{Thread: turn.Thread, Turn: must(r.Store.LastTurn(turn.Thread)).ID}
}
