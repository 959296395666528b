package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/driver/stdio"
	"omacrew/build-aux/figure"
	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
)

const (
	streamedTokens = 500
	streamedToken  = "word "
)

// streamOverASecond gives each token its own time from the request, so that a late one does not delay the rest.
func streamOverASecond(agenttest.Request) (answer agenttest.Answer) {
	start := time.Now()
	for i := range streamedTokens {
		gate := agenttest.NewGate()
		time.AfterFunc(time.Until(start.Add(time.Duration(i+1)*time.Second/streamedTokens)), gate.Open)
		answer = append(answer, gate.Hold(), agenttest.Say(streamedToken))
	}
	return answer
}

// directPi starts a Pi with nothing of ours in it, and returns what runs a Turn there.
func directPi(b *testing.B, model *agenttest.Model) (turn func() (reply string)) {
	home := testbed.Dir(b)
	models := fmt.Sprintf(
		`{"providers": {"own": {"baseUrl": %q, "api": "openai-completions", "apiKey": "none", "models": [{"id": "scripted"}]}}}`,
		model.URL(),
	)
	if err := os.WriteFile(home+"/models.json", []byte(models), 0o600); err != nil {
		b.Fatal(err)
	}
	pi, err := stdio.Start(process.Spec{
		Args: []string{"pi", "--mode", "rpc", "--model", "own/scripted"}, Dir: home,
		Env: []string{"HOME=" + home, "PI_CODING_AGENT_DIR=" + home, "PATH=" + os.Getenv("PATH")},
	}, stdio.Lines)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(pi.Close)
	return func() string {
		var reply strings.Builder
		for pi.Send(json.RawMessage(`{"type": "prompt", "message": "Talk"}`)); ; {
			var event struct {
				Type                  string
				AssistantMessageEvent struct{ Delta string }
			}
			if err := json.Unmarshal(testbed.Receive(b, pi.Records(), "an event of Pi"), &event); err != nil {
				b.Fatal(err)
			}
			reply.WriteString(event.AssistantMessageEvent.Delta)
			if event.Type == "agent_settled" {
				return reply.String()
			}
		}
	}
}

func BenchmarkFigureWarmTurn(b *testing.B) {
	app := apptest.New(b)
	app.Model.Add(streamOverASecond)
	app.Start("--headless")
	app.AddBot("Ada")
	var thread string
	timed := func(turn func() string) func() time.Duration {
		sample := func() time.Duration {
			var reply string
			took := figure.WallTime(func() { reply = turn() })
			if strings.TrimSpace(reply) != strings.TrimSpace(strings.Repeat(streamedToken, streamedTokens)) {
				b.Fatalf("the reply is %q", reply)
			}
			return took
		}
		sample() // which waits for Pi to start
		return sample
	}
	through, direct := figure.Alternate(15, timed(func() string {
		reply := apptest.JSON[sent](app, "send", "Ada", "Talk", "--wait", "--thread", thread)
		thread = reply.Thread
		return reply.Text
	}), timed(directPi(b, app.Model)))
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "a warm Turn through the app", Value: figure.Median(through),
		BaselineName: "Pi driven directly", Baseline: figure.Median(direct), Target: figure.Within(1.02),
	})
}

// BenchmarkFigureSandboxStart times all from a Message to the reply of an Agent that starts at once.
func BenchmarkFigureSandboxStart(b *testing.B) {
	app := apptest.New(b)
	app.WriteFile(".gitconfig", "[user]\nname = Someone\n")
	app.Start("--headless")
	app.Must("agent", "add", "quick", "--", testbed.Build(b, "cmd/omacrewctl/testdata/quickagent"), app.Model.URL())
	timed := func(access string) func() time.Duration {
		app.Must("bot", "create", access, "--agent", "quick", "--access", access)
		return func() time.Duration {
			var reply sent
			took := figure.WallTime(func() { reply = apptest.JSON[sent](app, "send", access, "Hello", "--wait") })
			app.Must(
				"thread",
				"delete",
				reply.Thread,
				"--yes",
			) // or a later start would first end this process, for room
			return took
		}
	}
	inside, outside := figure.Alternate(31, timed("sandbox"), timed("full"))
	const allowed = 25 * time.Millisecond
	baseline := figure.Median(outside)
	figure.Report(b, figure.Figure[time.Duration]{
		Name:         "a first Turn in the sandbox",
		Value:        figure.Median(inside),
		BaselineName: "with full access",
		Baseline:     baseline,
		Target:       figure.Within(float64(baseline+allowed) / float64(baseline)),
	})
}
