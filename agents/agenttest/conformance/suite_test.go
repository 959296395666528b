package conformance

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestPi(t *testing.T)       { conform(t, pi) }
func TestClaude(t *testing.T)   { conform(t, claude) }
func TestCodex(t *testing.T)    { conform(t, codex) }
func TestGemini(t *testing.T)   { conform(t, gemini) }
func TestOpencode(t *testing.T) { conform(t, opencode) }
func TestQwen(t *testing.T)     { conform(t, qwen) }
func TestCopilot(t *testing.T)  { conform(t, copilot) }

// conform holds an Agent to the whole contract of a Session.
func conform(t *testing.T, s subject) {
	t.Helper()
	t.Parallel()
	r := newRig(t, s.asking())
	r.runSteps([]step{
		{"probe", r.isAsDocumented},
		{"order of Entries, and a crew tool's picture", r.keepsOrder},
		{"title, commands and modes", r.presentsItself},
		{"attachment", r.takesAttachments},
		{"approve", r.runsWhatIsApproved},
		{"reject", r.skipsWhatIsRejected},
		{"diff", r.showsTheDiff},
		{"steer or queue", r.steersOrQueues},
		{"cancel", r.stops},
		{"model failure", r.failsVisibly},
		{"resume after kill -9, with edited Instructions", r.resumes},
		{"compact", r.compacts},
		{"selectors", r.selects},
		{"lost Native Session", r.startsAfresh},
	})
}

func (r *rig) isAsDocumented() {
	r.agent = apptest.JSON[client.Agent](r.App, "agent", "show", r.id)
	if !r.agent.Ready {
		r.t.Fatalf("the Agent is %+v", r.agent)
	}
	if tested := r.agent.Tested; r.standIn != "" && tested != "" || tested != "" && tested != r.agent.Version {
		r.t.Errorf("version %q is under test, and Settings says that %q was tested", r.agent.Version, tested)
	}
	if r.added == nil {
		r.checkTable()
	}
}

// presentsItself follows the Thread's first Turn, whose Message was "Look".
func (r *rig) presentsItself() {
	title := r.transcript().Title
	if title != "Look" && !strings.Contains(title, "Scripted aside") {
		r.t.Errorf("the title is %q, which is neither the Message nor the model's", title)
	}
	if r.id == "claude" || r.id == "codex" {
		r.await("the Agent's own title", func() bool { return r.transcript().Title == "Scripted aside" })
	}
	commands := r.Must("bot", "commands", "Ada")
	for _, internal := range []string{"/heapdump ", "/logout ", "/extensions ", "/llama ", "/rename "} {
		if r.standIn == "" && strings.Contains(commands, internal) {
			r.t.Errorf("%sis among the commands:\n%s", internal, commands)
		}
	}
	for _, selector := range r.agent.Selectors {
		for _, choice := range selector.Choices {
			if selector.Kind == "mode" && choice.Description == "" && r.standIn == "" {
				r.t.Errorf("the mode %q has no description", choice.Name)
			}
		}
	}
}

var screenshot = agenttest.Call("computer", `{"actions": [{"action": "screenshot"}]}`)

func (r *rig) keepsOrder() {
	r.Model.When(
		"Look",
		agenttest.Answer{agenttest.Think("A look will do."), agenttest.Say("I will look."), screenshot},
		agenttest.Answer{agenttest.Say("It is empty.")},
	)
	r.send("Look")
	r.finish("done")
	var got []string
	for _, entry := range r.entries() {
		if entry.Kind != "notice" {
			got = append(got, entry.Kind+" "+entry.State+": "+strings.TrimSpace(entry.Text))
		}
	}
	want := []string{
		"user done: Look",
		"thinking done: A look will do.",
		"text done: I will look.",
		"tool done: computer",
		"text done: It is empty.",
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the Entries are %q", got)
	}
	if !slices.ContainsFunc(r.Model.Last().Messages, func(m agenttest.Message) bool { return len(m.Pictures) > 0 }) &&
		!r.dropsPictures {
		r.t.Error("the model got no picture")
	}
	if call := r.expect("tool", "computer"); len(call.Attachments) != 1 && !r.keepsPictures {
		r.t.Errorf("the call has %d pictures", len(call.Attachments))
	}
	if len(apptest.JSON[[]client.Frame](r.App, "screen", "replay", r.thread)) == 0 {
		r.t.Error("the replay has no frames")
	}
	if usage := r.transcript().Usage; usage.InputTokens+usage.OutputTokens == 0 && r.standIn == "" {
		r.t.Errorf("the usage is %+v", usage)
	}
	if !strings.Contains(r.shown(), "Sign as Marigold.") {
		r.t.Error("the model did not get the Instructions")
	}
}

func (r *rig) takesAttachments() {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		r.t.Fatal(err)
	}
	r.send(
		"See these",
		"--attach",
		r.WriteFile("dot.png", picture.String()),
		"--attach",
		r.WriteFile("notes.txt", "Notes"),
	)
	r.finish("done")
	prompt := r.Model.Last().Prompt()
	notes := r.expect("user", "See these").Attachments[1].Path
	if !strings.Contains(prompt.Text, notes) || len(prompt.Pictures) != 1 {
		r.t.Errorf("the model got %d pictures and %q", len(prompt.Pictures), prompt.Text)
	}
}

func (r *rig) exists(name string) bool {
	_, err := os.Stat(r.inWorkspace(name))
	return err == nil
}

// askToRun returns once the Agent wants to make a file.
func (r *rig) askToRun(name string) client.Request {
	r.t.Helper()
	command := "echo made-" + name + " | tee " + name
	r.Model.When("Make "+name, agenttest.Answer{r.shell(command)}, agenttest.Answer{agenttest.Say("So be it.")})
	r.send("Make " + name)
	request := r.awaitRequest()
	if request.Kind != "approval" || !strings.Contains(request.Command+request.Details, command) || r.exists(name) {
		r.t.Fatalf("the file exists: %v, with the Request %+v", r.exists(name), request)
	}
	return request
}

func (r *rig) runsWhatIsApproved() {
	r.Must("approve", r.askToRun("approved").ID)
	r.finish("done")
	call := r.expect("tool", "")
	if !r.exists("approved") || call.State != "done" || !strings.Contains(call.Output, "made-approved") {
		r.t.Errorf("the file exists: %v, after %+v", r.exists("approved"), call)
	}
}

func (r *rig) skipsWhatIsRejected() {
	r.Must("reject", r.askToRun("rejected").ID)
	r.finish("done")
	if call := r.expect("tool", ""); r.exists("rejected") || call.State != "failed" {
		r.t.Errorf("the file exists: %v, after %+v", r.exists("rejected"), call)
	}
}

func (r *rig) showsTheDiff() {
	if r.write == nil {
		return
	}
	path := r.inWorkspace("poem.txt")
	r.Model.When("Write", agenttest.Answer{r.write(path, "Roses\n")}, agenttest.Answer{agenttest.Say("Written.")})
	r.send("Write")
	if request := r.awaitRequest(); !strings.Contains(request.Diff, "\n+Roses") || r.exists("poem.txt") {
		r.t.Errorf("the Request is %+v", request)
	}
	r.finish("done")
	if call := r.expect("tool", ""); call.File != path || call.Added != 1 || !r.exists("poem.txt") {
		r.t.Errorf("the call is %+v", call)
	}
}

func (r *rig) steersOrQueues() {
	gate := agenttest.NewGate()
	r.Model.When(
		"Go north",
		agenttest.Answer{agenttest.Say("Setting off."), gate.Hold(), r.shell("echo walked | tee walk")},
		agenttest.Answer{agenttest.Say("In the north.")},
	)
	r.Model.When("Go south", agenttest.Answer{agenttest.Say("In the south.")})
	r.send("Go north")
	r.await("the reply to begin", func() bool { _, found := r.find("text", "Setting off"); return found })
	r.send("Go south")
	r.Must("thread", "select", r.thread) // which returns only once the Thread has looked at its queue
	gate.Open()
	r.finish("done")
	entries := r.entries()
	_, finishedFirst := r.find("text", "In the north.")
	second := slices.IndexFunc(entries, func(e client.Entry) bool { return e.Text == "Go south" })
	answer := slices.IndexFunc(entries, func(e client.Entry) bool {
		return strings.TrimSpace(e.Text) == "In the south."
	})
	if finishedFirst == r.can("steer") || second < 0 || answer < second || strings.Count(r.shown(), "Go south") != 1 {
		r.t.Errorf(
			"an Agent that steers (%v) finished the first Message (%v), and told the second %d times",
			r.can("steer"),
			finishedFirst,
			strings.Count(r.shown(), "Go south"),
		)
	}
}

func (r *rig) stops() {
	r.Model.When("Ramble", agenttest.Answer{agenttest.Say("Once upon a time"), agenttest.NewGate().Hold()})
	r.send("Ramble")
	r.await("the reply to begin", func() bool { _, found := r.find("text", "Once upon a time"); return found })
	before := r.processes()
	r.Must("thread", "stop", r.thread)
	r.finish("stopped")
	after := r.processes()
	if r.expect("text", "Once upon a time").State != "interrupted" || !slices.Contains(after, before[0]) {
		r.t.Errorf("the Agent's processes went from %v to %v", before, after)
	}

	r.askToRun("never")
	r.Must("thread", "stop", r.thread)
	if requests := r.inbox(); len(requests) > 0 || r.exists("never") {
		r.t.Errorf("after Stop, the file exists: %v, with the Requests %+v", r.exists("never"), requests)
	}
}

// processes lists those that work in the Thread's folder, oldest first.
func (r *rig) processes() (pids []int) {
	for pid := range testbed.Processes() {
		if folder, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)); folder == r.inWorkspace("") {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids
}

func (r *rig) failsVisibly() {
	r.Model.When("Break", agenttest.Answer{agenttest.Fail(400, "out of cheese")})
	r.send("Break")
	r.finish("failed")
	entries := r.entries()
	last := entries[len(entries)-1]
	if last.Kind != "notice" || last.State != "failed" || !strings.Contains(last.Details, "out of cheese") {
		r.t.Errorf("the last Entry is %+v", last)
	}
	r.Model.When("Mend", agenttest.Answer{agenttest.Say("Mended.")})
	r.send("Mend")
	r.finish("done")
	r.expect("text", "Mended.")
}

func (r *rig) resumes() {
	r.Must("bot", "edit", "Ada", "--instructions", "Sign as Periwinkle.")
	running := r.processes()
	r.Kill()
	for _, pid := range running {
		testbed.AwaitExit(r.t, pid, "a process of the Agent")
	}
	r.Model.When("Still there", agenttest.Answer{agenttest.Say("Yes.")})
	r.send("Still there?")
	r.finish("done")
	shown := r.shown()
	if !strings.Contains(shown, "Sign as Periwinkle.") || strings.Contains(shown, "<recap>\nPerson: Look") {
		r.t.Errorf("the model did not get the new Instructions, or got a recap: %q", r.Model.Last().Prompt().Text)
	}
	if !slices.ContainsFunc(
		r.Model.Last().Texts(agenttest.Assistant),
		func(text string) bool { return strings.Contains(text, "It is empty.") },
	) {
		r.t.Error("the model was not shown its earlier answers")
	}
	if said := slices.DeleteFunc(r.entries(), func(e client.Entry) bool { return e.Kind == "notice" }); len(said) != 2 {
		r.t.Errorf("resuming added Entries: %s", r.describe(said))
	}
}

func (r *rig) compacts() {
	r.Model.Add(func(request agenttest.Request) agenttest.Answer {
		if strings.Contains(strings.ToLower(request.Prompt().Text), "summar") &&
			!strings.Contains(request.Prompt().Text, "Go on") {
			return agenttest.Answer{agenttest.Say("Little has happened.")}
		}
		return nil
	})
	if r.id == "pi" { // which keeps the latest 20,000 tokens as they are
		for range 2 {
			r.Model.When("Talk", agenttest.Answer{agenttest.Say(strings.Repeat("x", 50_000))})
			r.send("Talk")
			r.finish("done")
		}
	}
	if result := r.Run("thread", "compact", r.thread); (result.Status == 0) != r.can("compact") {
		r.t.Fatalf("compacting: %+v", result)
	}
	if !r.can("compact") {
		return
	}
	r.send("Go on")
	r.finish("done")
	if slices.ContainsFunc(
		r.Model.Last().Texts(agenttest.Assistant),
		func(text string) bool { return strings.Contains(text, "It is empty.") },
	) {
		r.t.Error("the model is still shown its first answer")
	}
}

func (r *rig) selects() {
	if r.model == "" {
		return
	}
	r.Must("thread", "select", r.thread, "--model", r.model, "--effort", r.effort)
	r.send("Think harder")
	r.finish("done")
	if last := r.Model.Last(); !strings.Contains(last.Model, r.modelSeen) || r.effort != "" && last.Effort != r.effort {
		r.t.Errorf("the server was asked for %q at the effort %q", last.Model, last.Effort)
	}
}

func (r *rig) startsAfresh() {
	r.Must("quit")
	if err := os.RemoveAll(filepath.Join(r.Home, "omacrew", "data", "sessions")); err != nil {
		r.t.Fatal(err)
	}
	r.Model.When("Remember", agenttest.Answer{agenttest.Say("Dimly.")})
	r.send("Remember me?")
	r.finish("done")
	r.expect("notice", "starts afresh")
	r.expect("text", "Dimly.")
	if !strings.Contains(r.Model.Last().Prompt().Text, "You: Mended.") {
		r.t.Errorf("the model got no recap: %q", r.Model.Last().Prompt().Text)
	}
}
