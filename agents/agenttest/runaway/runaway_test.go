// Package runaway_test plays random crews of Bots that do all they can to work for ever.
package runaway_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/alarm/alarmtest"
	"omacrew/agents/app/core"
	"omacrew/agents/bots"
	"omacrew/agents/crew"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/schedule"
	"omacrew/agents/team"
	"omacrew/build-aux/testbed"
	"omacrew/resources/folder"
	"omacrew/store"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A job is a numbered Message that one Bot gives another. Each job makes more, until there have been allJobs. A seed
// fixes the limits and what the job of each number does, but the Bots race for the numbers.
const allJobs = 36

var (
	jobPattern = regexp.MustCompile(`Do job (\d+)`)
	botNames   = []string{"Lea", "Al", "Bo"}
)

// night is one crew, and a person who approves whatever they are asked.
type night struct {
	*crewtest.Rig
	seed      uint64
	limits    store.Settings
	schedules *schedule.Service
	playing   sync.WaitGroup

	mu sync.Mutex
	// begun counts the Turns that each job has begun, and lacks those that were refused.
	begun map[int]int
	jobs  int
	// turns has every Turn so far, workers those that were a Worker's first, and posts those of mail and Schedules.
	turns          []agenttest.Turn
	workers, posts int
	// attended counts the person's own Turn, and the one that follows a loop in it.
	attended int
	approved map[store.RequestKind]int
	// unapproved has the Schedules that wait for the person, who runs each once it may. Each such run begins a Chain.
	unapproved []int64
	chains     int
}

func TestRunawayCrewsStayWithinTheLimitsAndLoseNothing(t *testing.T) {
	var mu sync.Mutex
	asked := map[store.RequestKind]int{}
	t.Run("seed", func(t *testing.T) {
		for seed := range uint64(10) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				n := newNight(t, seed)
				n.run()
				mu.Lock()
				defer mu.Unlock()
				for kind, times := range n.approved {
					asked[kind] += times
				}
			})
		}
	})
	for _, kind := range []store.RequestKind{store.Loop, store.ChainLimit, store.DailyCap, store.Pace} {
		if asked[kind] == 0 {
			t.Errorf("no crew has reached the limit %q, so it was not tested", kind)
		}
	}
}

func newNight(t *testing.T, seed uint64) *night {
	n := &night{seed: seed, begun: map[int]int{}, approved: map[store.RequestKind]int{}}
	n.Rig = crewtest.NewTeam(t, func(config *core.Config) {
		config.BuiltIn = append(config.BuiltIn, &agenttest.Agent{Called: "runaway", OnTurn: n.begin})
		config.Tools = func(string) []agents.MCPServer { return nil }
	})
	random := rand.New(rand.NewPCG(seed, 0))
	n.Set(func(s *store.Settings) {
		s.MaxAgents, s.DailyTurns, s.LoopRepeats = 1+random.IntN(3), 3+random.IntN(allJobs), 2+random.IntN(5)
		s.ChainWorkers, s.ChainMails, s.ReplayMB = 1+random.IntN(6), 1+random.IntN(6), 1
		s.DailyCost = float64(1 + random.IntN(8))
		n.limits = *s
	})
	must(n.Bots.DeleteBot("Lea"))
	for _, name := range botNames {
		must(n.Bots.CreateBot(granttest.Person, store.Bot{Name: name, Agent: "runaway"}))
	}
	n.schedules = must(schedule.Start(schedule.Config{
		Store: n.Config.Store, Bus: n.Bus, Crew: n.Crew, Workspace: n.Workspace, Threads: n.Bots, Inbox: n.Inbox,
		Clock: alarmtest.NewClock(time.Now()),
	}))
	t.Cleanup(func() {
		n.schedules.Close()
		n.Interrupt()
		n.playing.Wait()
	})
	return n
}

// newRepository makes one with a commit, so that each Worker of the lead needs a checkout.
func (n *night) newRepository() string {
	repository := filepath.Dir(n.Write("repository/README", ""))
	git := exec.Command(
		"sh",
		"-ec",
		"git init -q; git add .; git -c user.name=T -c user.email=t@example.org commit -qm one",
	)
	git.Dir = repository
	n.Check(git.Run())
	return repository
}

func (n *night) run() {
	first := bots.Outgoing{Bot: "Lea"}
	if n.seed%5 == 0 {
		first.Folder = n.newRepository()
	}
	n.give(func(text string) error {
		first.Text = text
		_, err := n.Messages.Send(granttest.Person, first)
		return err
	})
	if !crewtest.Await(n.Bus.Subscribe(), func() bool { return n.approveAll() && n.runApproved() && n.isOver() }) {
		n.T.Fatalf(
			"with %+v the crew is stuck. Begun are %v, and at work %+v",
			n.limits,
			n.begun,
			must(n.Store.Workers(0)),
		)
	}

	n.mu.Lock()
	defer n.mu.Unlock()
	for job, times := range n.begun {
		if times != 1 {
			n.T.Errorf("job %d was begun %d times", job, times)
		}
	}
	for _, worker := range must(n.Store.Workers(allJobs)) {
		results := strings.Count(strings.Join(n.Lines(worker.ParentThread), "\n"), "user: Finished: "+worker.Task+"\n")
		if worker.State != store.WorkerDone || results != 1 {
			n.T.Errorf("%s is %s, and has reported %d times", worker.Task, worker.State, results)
		}
	}
	checkouts, _ := os.ReadDir(filepath.Join(n.Home, store.CheckoutsName)) // most crews have none
	if size := folder.Size(filepath.Join(n.Store.Dir(), store.ReplaysName)); size > 1<<20 || len(checkouts) > 0 {
		n.T.Errorf("pictures take %d bytes, and the checkouts %v are left", size, checkouts)
	}
}

// approveAll reports whether there was nothing to approve.
func (n *night) approveAll() bool {
	requests := must(n.Inbox.Requests())
	for _, request := range requests {
		// Whatever the limit fails to hold back gets time to begin.
		n.CatchUp(must(n.Store.DueThreads())...)
		n.mu.Lock()
		n.approved[request.Kind]++
		n.mu.Unlock()
		if err := n.Inbox.Approve(granttest.Person, request); err != nil {
			n.T.Errorf("approving %+v: %v", request, err)
		}
	}
	return len(requests) == 0
}

// runApproved reports whether no Schedule was waiting.
func (n *night) runApproved() bool {
	n.mu.Lock()
	waiting := n.unapproved
	n.unapproved = nil
	n.mu.Unlock()
	for _, id := range waiting {
		isApproved := must(n.Store.Schedule(id)).Request == 0
		n.mu.Lock()
		if isApproved {
			n.chains++
		} else {
			n.unapproved = append(n.unapproved, id)
		}
		n.mu.Unlock()
		if isApproved {
			n.Check(n.schedules.RunNow(id))
		}
	}
	return len(waiting) == 0
}

// isOver reads each step of a Message's way before the next, and the count of Turns at both ends, so that it misses
// none that moves on meanwhile.
func (n *night) isOver() bool {
	before, _, _ := n.Store.LatestIDs()
	busy := len(must(n.Store.RunningTurns())) + len(must(n.Store.Requests())) + len(must(n.Store.Workers(0))) +
		len(must(n.Store.OpenRuns())) + len(must(n.Store.DueThreads()))
	after, _, _ := n.Store.LatestIDs()
	return busy == 0 && before == after
}

// begin checks the limits at the start of each Turn, and plays it.
func (n *night) begin(turn agenttest.Turn) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.turns = append(n.turns, turn)
	if !strings.HasPrefix(turn.Text, "[") {
		n.attended++
	}
	job := 0
	if found := jobPattern.FindStringSubmatch(turn.Text); found != nil && !strings.Contains(turn.Text, "Finished: ") {
		job = must(strconv.Atoi(found[1]))
		n.begun[job]++
		if must(n.Store.Bot(turn.Bot)).Worker {
			n.workers++
		} else if job > 1 {
			n.posts++
		}
	}
	n.checkLimits()
	n.playing.Go(func() { n.play(turn, job) })
}

func (n *night) checkLimits() {
	live := map[*agenttest.Puppet]bool{}
	for _, turn := range n.turns {
		if !turn.IsClosed() {
			live[turn.Puppet] = true
		}
	}
	rounds := 1 + n.chains + n.approved[store.ChainLimit]
	for what, within := range map[string]bool{
		"processes":      len(live) <= 2*n.limits.MaxAgents,
		"Turns":          len(n.turns)-n.attended <= n.limits.DailyTurns || n.approved[store.DailyCap] > 0,
		"Workers":        n.workers <= rounds*n.limits.ChainWorkers,
		"mails and runs": n.posts-n.chains <= rounds*n.limits.ChainMails,
	} {
		if !within {
			n.T.Errorf("with %+v there are too many %s at Turn %d", n.limits, what, len(n.turns))
		}
	}
}

// give makes a job, unless there have been enough. One that send refuses is forgotten.
func (n *night) give(send func(text string) error) {
	n.mu.Lock()
	n.jobs++
	job := n.jobs
	if job <= allJobs {
		n.begun[job] = 0
	}
	n.mu.Unlock()
	if job > allJobs {
		return
	}
	err := send(fmt.Sprint("Do job ", job))
	if err != nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.begun, job)
	}
}

// play has a job do at random what a runaway Bot does. A Turn without a job only ends.
func (n *night) play(turn agenttest.Turn, job int) {
	if job == 0 {
		turn.End("Noted.")
		return
	}
	random := rand.New(rand.NewPCG(n.seed, uint64(job)))
	turn.Out <- agents.ToolCalled{ID: "look", Name: "computer"}
	picture := agents.Picture{Data: bytes.Repeat([]byte{byte(job)}, 100_000)}
	turn.Out <- agents.ToolOutput{ID: "look", Done: true, Pictures: []agents.Picture{picture}}
	for range 2 + random.IntN(3) {
		n.give(func(text string) error { return n.handOn(turn.Caller, text, random) })
	}
	switch random.IntN(5) {
	case 2:
		n.spend(turn)
	case 0:
		turn.Repeat(n.limits.LoopRepeats) // and would go on, so only the guard ends it
	case 1:
		n.poll(turn)
	default:
		turn.End("Done.")
	}
}

func (n *night) handOn(caller agents.Caller, text string, random *rand.Rand) error {
	switch random.IntN(4) {
	case 0:
		_, err := n.Mail.SendMail(caller, botNames[random.IntN(len(botNames))], text)
		return err
	case 1:
		every := must(schedule.When{Every: []string{"1d", "1d", "10m"}[random.IntN(3)]}.Timing(n.schedules.Now()))
		added, err := n.schedules.AddAs(caller, schedule.Draft{Text: text, Timing: every})
		if err != nil {
			return err
		}
		if added.UnapprovedTurns != 1 {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.unapproved = append(n.unapproved, added.ID)
			return nil
		}
		_, err = n.schedules.ActAs(caller, "run", text)
		return err
	default:
		_, err := n.Workers.Spawn(n.T.Context(), caller, team.Spawning{Task: text})
		return err
	}
}

// spend reports a dollar and then wants a tool, which is where the daily cap pauses a Turn.
func (n *night) spend(turn agenttest.Turn) {
	id := must(n.Store.LastTurn(turn.Thread)).ID
	turn.Out <- agents.Usage{Cost: must(n.Store.Thread(turn.Thread)).Usage.Cost + 1}
	turn.Out <- agents.ToolCalled{ID: "dear", Name: "dear"}
	crewtest.Await(n.Bus.Subscribe(), func() bool {
		return slices.ContainsFunc(
			must(n.Store.TurnEntries(id)),
			func(entry store.Entry) bool { return entry.Text == "dear" },
		)
	})
	_ = n.Crew.During(turn.Caller, func(_ *crew.Runner, running crew.Turn) error { // which fails if it has been paused
		if running.ID == id {
			turn.End("Spent.")
		}
		return nil
	})
}

// poll keeps the Turn and its process until its Workers have reported, or until it is ended.
func (n *night) poll(turn agenttest.Turn) {
	events := n.Bus.Subscribe()
	defer events.Close()
	if _, err := n.Workers.OwnWorkers(turn.Caller); err != nil {
		n.T.Error(err)
	}
	for must(n.Store.Leading(turn.Thread)) > 0 {
		select {
		case <-turn.Closed:
			return
		case <-events.Ready():
			events.Take()
		}
	}
	turn.End("They have all reported.")
}
