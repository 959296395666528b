package main_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

// callsOfAJob is the fewest calls to the model that a job takes.
const callsOfAJob = 11

// jobMessage matches the line that names a Message of a job, or a Worker's result.
var jobMessage = regexp.MustCompile(`(?m)^(Finished: |Failed: )?(Job|Question|Reply|Branch|Leaf|Twig) (\d+)$`)

// jobs plays the model. In a job Ada mails Bob, who replies, and spawns two Workers, of which one spawns a third.
type jobs struct {
	mu sync.Mutex
	// acknowledged has the Messages whose senders were told that they are sent, and prompted how often each began a
	// Turn.
	acknowledged []string
	prompted     map[string]int
	// fuse counts calls down, and burnt closes at zero.
	fuse  int
	burnt chan struct{}
}

func (j *jobs) light(calls int) <-chan struct{} {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.fuse, j.burnt = calls, make(chan struct{})
	return j.burnt
}

func (j *jobs) answer(request agenttest.Request) agenttest.Answer {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.fuse--
	if j.fuse == 0 {
		close(j.burnt)
	}
	parts := strings.Split(request.Prompt().Text, "</recap>")
	messages := jobMessage.FindAllStringSubmatch(parts[len(parts)-1], -1)
	var mail, tasks []string
	var calls agenttest.Answer
	switch kind, number := messages[0][1]+messages[0][2], messages[0][3]; kind {
	case "Job":
		mail, tasks = []string{"Question " + number}, []string{"Branch " + number, "Leaf " + number}
		calls = agenttest.Answer{mailTo("Bob", mail[0]), spawn(tasks...)}
	case "Question":
		mail = []string{"Reply " + number}
		calls = agenttest.Answer{mailTo("Ada", mail[0])}
	case "Branch":
		tasks = []string{"Twig " + number}
		calls = agenttest.Answer{spawn(tasks...)}
	}
	if request.Round() == 0 {
		for _, message := range messages {
			j.prompted[message[0]]++
		}
		return append(agenttest.Answer{agenttest.Say("On it.")}, calls...)
	}
	results := request.Texts(agenttest.Tool)
	if slices.Contains(results, "Sent.") {
		j.acknowledged = append(j.acknowledged, mail...)
	}
	for _, task := range tasks {
		if strings.Contains(strings.Join(results, "\n"), "Spawned "+task+" ") {
			j.acknowledged = append(j.acknowledged, task)
		}
	}
	return agenttest.Answer{agenttest.Say("Handed on.")}
}

func TestKillingTheAppLosesNoMessageAndRepeatsNone(t *testing.T) {
	testbed.Slow(t)
	const kills = 50
	r := newRig(t)
	model := &jobs{prompted: map[string]int{}}
	r.Model.Add(model.answer)
	r.hideAgents()
	r.Start("--headless")
	agent := apptest.JSON[client.Agent](
		r.App, "agent", "add", "quick", "--", testbed.Build(t, "cmd/omacrewctl/testdata/quickagent"), r.Model.URL(),
	)
	r.Must("bot", "create", "Ada", "--agent", agent.ID)
	r.Must("bot", "create", "Bob", "--agent", agent.ID)
	r.Must("settings", "--max-agents", "3")

	random := rand.New(rand.NewPCG(6, 50))
	var sent []string
	for job := range kills {
		pid := apptest.JSON[status](r.App, "status").Pid
		burnt := model.light(1 + random.IntN(callsOfAJob))
		sent = append(sent, fmt.Sprint("Job ", job))
		r.send("Ada", sent[job])
		testbed.Receive(t, burnt, "the point of the kill")
		succeed(t, syscall.Kill(pid, syscall.SIGKILL))
		testbed.AwaitExit(t, pid, "the killed app")
		r.Start("--headless")
	}
	r.Await("the work to end", func() bool {
		return !slices.ContainsFunc(
			apptest.JSON[[]client.Chain](r.App, "chain", "list"),
			func(chain client.Chain) bool { return chain.Busy },
		) &&
			apptest.JSON[client.Status](r.App, "status").Working == 0
	})
	// Ada's may rest.
	r.Await("the Agents of the killed apps to end", func() bool { return len(botProcesses(r.App)) <= 1 })
	r.expectIntact()
	r.Must("quit")

	model.mu.Lock()
	defer model.mu.Unlock()
	left := readAftermath(t, r.dataDir())
	for _, message := range slices.Concat(sent, model.acknowledged, left.owed) {
		if left.delivered[message] == 0 {
			t.Errorf("%q was lost", message)
		}
	}
	for message, count := range left.delivered {
		if count > 1 {
			t.Errorf("%q was delivered %d times", message, count)
		}
	}
	for message, count := range model.prompted {
		if count > 1 {
			t.Errorf("%q began %d Turns", message, count)
		}
	}
	t.Logf(
		"%d Messages, %d acknowledged to Bots, %d Workers, %d interrupted Turns",
		len(left.delivered),
		len(model.acknowledged),
		len(left.owed),
		left.interrupted,
	)
	if left.interrupted < kills/2 || len(model.acknowledged) < kills/2 {
		t.Error("the kills did not come in the middle of work")
	}
}

// aftermath is what a store holds once all work has ended.
type aftermath struct {
	// delivered counts the Entries of each Message, and owed names the result of each Worker.
	delivered   map[string]int
	owed        []string
	interrupted int
}

func readAftermath(t *testing.T, dir string) aftermath {
	database, err := store.Open(dir)
	succeed(t, err)
	defer database.Close()
	left := aftermath{delivered: map[string]int{}}
	var threads []string
	bots, err := database.BotSummaries()
	succeed(t, err)
	for _, bot := range bots {
		own, err := database.Threads(bot.ID)
		succeed(t, err)
		for _, thread := range own {
			threads = append(threads, thread.ID)
		}
	}
	workers, err := database.Workers(1000)
	succeed(t, err)
	for _, worker := range workers {
		threads, left.owed = append(threads, worker.Thread), append(left.owed, "Result: "+worker.Name)
	}
	for _, thread := range threads {
		left.add(t, database, thread)
	}
	return left
}

func (a *aftermath) add(t *testing.T, database *store.Store, thread string) {
	turns, err := database.Turns(thread)
	succeed(t, err)
	for _, turn := range turns {
		entries, err := database.TurnEntries(turn.ID)
		succeed(t, err)
		if turn.State == store.TurnInterrupted && strings.Contains(entries[len(entries)-1].Text, "Omacrew closed") {
			a.interrupted++
		} else if turn.State != store.TurnDone {
			t.Errorf("a Turn is %s with %+v", turn.State, entries)
		}
		for _, entry := range entries {
			if entry.Sender == store.Result {
				a.delivered["Result: "+entry.SenderName]++
			} else if entry.Kind == store.UserEntry {
				a.delivered[entry.Text]++
			}
		}
	}
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
