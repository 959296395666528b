package conformance

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/agenttest/localserver"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestClaudeIsReadyWithATokenInAVariable(t *testing.T) {
	t.Parallel()
	for _, variable := range []string{"CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_AUTH_TOKEN"} {
		a := claude.install(t)
		a.Env = append(a.Env, variable+"=none", "ANTHROPIC_BASE_URL="+a.Model.Origin())
		if agent := apptest.JSON[client.Agent](a, "agent", "show", "claude"); !agent.Ready {
			t.Errorf("with %s, it is %s: %s", variable, agent.State, agent.Problem)
		}
	}
}

func TestClaudesEditIsShownInItsPlace(t *testing.T) {
	t.Parallel()
	r := newRig(t, claude.asking())
	path := r.WriteFile("omacrew/data/workspace/poem.txt", "Roses are red\nViolets are green\nSugar is sweet\n")
	r.Model.When(
		"Mend",
		agenttest.Answer{agenttest.Call("Read", fmt.Sprintf(`{"file_path": %q}`, path))},
		agenttest.Answer{
			agenttest.Call("Edit", fmt.Sprintf(`{"file_path": %q, "old_string": "green", "new_string": "blue"}`, path)),
		},
		agenttest.Answer{agenttest.Say("Mended.")},
	)
	r.send("Mend")
	const want = "@@ -1,3 +1,3 @@\n Roses are red\n-Violets are green\n+Violets are blue\n Sugar is sweet\n"
	if diff := r.awaitRequest().Diff; !strings.HasSuffix(diff, want) {
		t.Errorf("the approval shows\n%s", diff)
	}
	r.finish("done")
	if diff := r.expect("tool", "Edit").Diff; !strings.HasSuffix(diff, want) {
		t.Errorf("the card shows\n%s", diff)
	}
}

// Claude Code reports a total for the Native Session, which it has to find again in each process.
func TestClaudesThreadsInOneFolderKeepTheirOwnCosts(t *testing.T) {
	t.Parallel()
	r := newRig(t, claude)
	r.Model.ChargeFlat(flatTokens)
	var threads [2]string
	var first float64
	for round := range 4 {
		for i := range threads {
			r.thread = threads[i]
			r.send("Hello")
			r.finish("done")
			threads[i] = r.thread
			cost := r.transcript().Usage.Cost
			if round == 0 {
				first = cost
			}
			if want := first * float64(round+1); cost == 0 || fmt.Sprintf("%.6f", cost) != fmt.Sprintf("%.6f", want) {
				t.Errorf("after %d Turns a Thread has cost $%v, want $%v", round+1, cost, want)
			}
		}
		if round == 2 {
			r.Kill()
		} else {
			r.Must("quit")
		}
		if round == 1 {
			r.loseClaudesLastCosts()
		}
	}
}

// loseClaudesLastCosts leaves its sessions as they are when it was killed before it could save what they have cost.
func (r *rig) loseClaudesLastCosts() {
	sessions, _ := filepath.Glob(filepath.Join(r.Home, "omacrew/data/sessions/*/claude/projects/*/*.jsonl"))
	if len(sessions) == 0 {
		r.t.Fatal("Claude Code has no sessions")
	}
	for _, session := range sessions {
		content, err := os.ReadFile(session)
		lastReply := bytes.LastIndex(content, []byte(`"type":"assistant"`))
		saved := regexp.MustCompile(`(?m)^.*"cost-state".*\n`)
		if err == nil {
			err = os.WriteFile(
				session,
				append(content[:lastReply], saved.ReplaceAll(content[lastReply:], nil)...),
				0o600,
			)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

func TestCodexReviewsOnlyCallsThatCanChangeSomething(t *testing.T) {
	t.Parallel()
	r := newRig(t, codex)
	r.script(
		"Look around",
		always(agenttest.Call("list_bots", `{}`)),
		always(agenttest.Call("set_status", `{"status": "Looking"}`)),
	)
	r.send("Look around")
	r.finish("done")
	if r.Model.Reviews() != 0 || r.expect("tool", "set_status").State != "done" {
		t.Errorf("harmless calls took %d reviews", r.Model.Reviews())
	}
	r.script("Forget it", always(agenttest.Call("memory", `{"text": "Nothing"}`)))
	r.send("Forget it")
	r.finish("done")
	if _, shown := r.find("tool", "think"); r.Model.Reviews() != 1 || shown {
		t.Errorf("a call that can change the Memory took %d reviews", r.Model.Reviews())
	}
}

func TestGeminisChangeOfModeIsNotPartOfTheReply(t *testing.T) {
	t.Parallel()
	r := newRig(t, gemini)
	r.send("Hello", "--mode", "yolo")
	r.finish("done")
	for _, entry := range r.entries() {
		if strings.Contains(entry.Text, "MODE_UPDATE") {
			t.Errorf("the Thread has %q", entry.Text)
		}
	}
	r.expect("text", "You said: Hello")
}

// opencode gives up on a call that is silent for a minute, and has no setting for that in ACP.
func TestOpencodeWaitsForASlowCall(t *testing.T) {
	t.Parallel()
	r := newRig(t, opencode)
	r.script(
		"Take your time",
		always(
			batch("computer", "%s", strings.Repeat(`{"action": "wait", "seconds": 16},`, 4)+`{"action": "screenshot"}`),
		),
	)
	r.send("Take your time")
	r.await("the call to begin", func() bool { _, found := r.find("tool", "computer"); return found })
	r.finish("done")
	if call := r.expect("tool", "computer"); call.State != "done" || !strings.HasPrefix(call.Output, "Done.") {
		t.Errorf("the call is %s: %s", call.State, call.Output)
	}
}

// What Omacrew adds goes with every call to the model, and a local one may have only 16,384 tokens for everything.
func TestOurTextAndToolsTakeAtMost14KB(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.AddBot("Ada")
	a.Must("send", "Ada", "Hello", "--wait")
	request := a.Model.Last()
	_, ours, found := strings.Cut(request.System, "<omacrew>")
	size := len(ours)
	for name, bytes := range request.ToolBytes {
		if strings.Contains(name, "crew") {
			size += bytes
		}
	}
	t.Logf("they take %d bytes", size)
	if !found || size < 5000 || size > 14_000 {
		t.Fail()
	}
}

func TestECAHasTheSamePromptAfterAResume(t *testing.T) {
	t.Parallel()
	r := newRig(t, eca)
	r.send("Hello")
	r.finish("done")
	before := r.Model.Last()
	r.Must("quit")
	r.send("Hello again")
	r.finish("done")
	r.expectCached(before, r.Model.Last())
}

// Real pictures reach a provider's limit on bytes before its limit on their number.
func TestAScreenSessionOutlastsTheLimitOnBytes(t *testing.T) {
	testbed.Slow(t)
	onEach(t, []subject{pi, gemini}, func(t *testing.T, s subject) {
		r := newRig(t, s)
		r.script("Look once", always(batch("computer", `{"action": "screenshot"}`)))
		r.send("Look once")
		r.finish("done")
		var pictureBytes int // which depends on the colour that this Sway gives an empty Screen
		for _, message := range r.Model.Last().Messages {
			for _, picture := range message.Pictures {
				pictureBytes = base64.StdEncoding.EncodedLen(len(picture))
			}
		}
		r.Model.Limit(agenttest.Limits{Bytes: r.Model.Last().Bytes + 3*pictureBytes})
		r.keepLooking(7)
		if len(r.Model.Refusals()) == 0 {
			t.Error("the provider never refused a request")
		}
	})
}

func TestAThreadOnASmallLocalModelCompactsAndGoesOn(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	a := apptest.New(t)
	server := localserver.New(localserver.LlamaCpp, a.Model.URL(), localserver.Model{ID: "small", Window: 16384})
	defer server.Close()
	a.Must("agent", "endpoint", "pi", server.URL())
	a.Must("bot", "create", "Ada", "--agent", "pi")
	a.Model.Add(func(agenttest.Request) agenttest.Answer { return agenttest.Answer{agenttest.Say("Noted.")} })
	for range 6 {
		a.Must("send", "Ada", strings.Repeat("Some talk to remember. ", 450), "--continue", "--wait")
	}
	shown := a.Must("thread", "show", apptest.JSON[[]client.Thread](a, "thread", "list", "Ada")[0].ID)
	if !strings.Contains(shown, "summarised the earlier conversation") || strings.Contains(shown, "from a recap") ||
		server.Overflows() > 0 {
		t.Errorf(
			"the server refused %d requests, in the Thread\n%s",
			server.Overflows(),
			strings.ReplaceAll(shown, "Some talk to remember. ", ""),
		)
	}
}

func TestAnAddedAgentReachesOurToolsPastAProxy(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	behindProxy := copilot
	behindProxy.signIn = func(a *apptest.App) {
		copilot.signIn(a)
		a.Env = append(a.Env, "HTTP_PROXY="+proxy.URL, "http_proxy="+proxy.URL)
	}
	r := newRig(t, behindProxy)
	r.script("Who", always(agenttest.Call("list_bots", `{}`)))
	r.send("Who is there?")
	r.finish("done")
	if call := r.expect("tool", "list_bots"); call.State != "done" {
		t.Errorf("the call is %+v", call)
	}
}

// Omarchy runs “killall -SIGUSR2 opencode” when the theme changes.
func TestOpencodeIsNotTakenForThePersonsOwn(t *testing.T) {
	t.Parallel()
	r := newRig(t, opencode)
	r.send("Hello")
	r.finish("done")
	var names []string
	for pid := range testbed.Processes() {
		name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)) // it may have ended
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
		if bytes.Contains(environment, []byte(r.Home+"/")) {
			names = append(names, strings.TrimSpace(string(name)))
		}
	}
	if !slices.Contains(names, "crew-opencode") || slices.Contains(names, "opencode") {
		t.Errorf("its processes are called %q", names)
	}
}
