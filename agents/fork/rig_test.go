package fork_test

import (
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/fork"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// must unwraps a result whose failure would make the rest of a test meaningless.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type rig struct {
	*crewtest.Rig
	agent *agenttest.Agent
}

// newRig has Ada on an Agent that forks by itself, or on one that cannot.
func newRig(t *testing.T, forks bool) rig {
	var r rig
	r.Rig = crewtest.New(t, func(config *core.Config) {
		r.agent = config.BuiltIn[0].(*agenttest.Agent)
		r.agent.Forks = forks
	})
	r.Model.When("", agenttest.Answer{agenttest.Say("Fine.")})
	for asked, answer := range map[string]string{"apples": "Red.", "bananas": "Yellow.", "cherries": "Dark."} {
		r.Model.Add(func(request agenttest.Request) agenttest.Answer {
			if !strings.HasSuffix(request.Prompt().Text, asked) { // a recap may have it earlier
				return nil
			}
			return agenttest.Answer{agenttest.Say(answer)}
		})
	}
	return r
}

// threeTurns returns a Thread about apples, bananas and cherries.
func (r rig) threeTurns() string {
	return r.Converse(r.Converse(r.Converse("", "apples"), "bananas"), "cherries")
}

func (r rig) entry(thread, text string) int64 {
	r.T.Helper()
	for _, entry := range r.Entries(thread) {
		if entry.Text == text {
			return entry.ID
		}
	}
	r.T.Fatalf("no Entry is %q in %q", text, r.Lines(thread))
	return 0
}

func (r rig) try(request fork.Request) (fork.Result, error) {
	return r.Forks.Fork(r.T.Context(), granttest.Person, request)
}

func (r rig) fork(request fork.Request, want fork.Method) string {
	r.T.Helper()
	result, err := r.try(request)
	r.Check(err)
	if result.Method != want {
		r.T.Fatalf("the method is %q, want %q. The fork: %q", result.Method, want, r.Lines(result.Thread.ID))
	}
	return result.Thread.ID
}

func (r rig) awaitDone(thread string) {
	r.T.Helper()
	r.Await(thread, "the Turn's end", func() bool { return must(r.Store.Thread(thread)).State == store.TurnDone })
}

// expectKnown checks that the model was last shown each of known once, and nothing of unknown.
func (r rig) expectKnown(known, unknown string) {
	r.T.Helper()
	var shown string
	for _, message := range r.Model.Last().Messages {
		shown += message.Text + "\n"
	}
	for words, want := range map[string]int{known: 1, unknown: 0} {
		for word := range strings.FieldsSeq(words) {
			if strings.Count(shown, word) != want {
				r.T.Fatalf("want %q %d times in what the model was shown:\n%s", word, want, shown)
			}
		}
	}
}
