package schedule_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/alarm/alarmtest"
	"omacrew/agents/app/core"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/schedule"
	"omacrew/build-aux/testbed"
	"omacrew/computer/sandbox"
	"omacrew/store"
	"omacrew/store/bus"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// at is a time, such as 09:00:20, on the day of every rig, whose clock begins at 08:00.
func at(clock string) time.Time {
	return must(time.Parse(time.DateTime, "2026-06-01 "+(clock + ":00")[:8]))
}

// rig is a Service on a fake clock, with a Core on real SQLite, a scripted model and one Bot.
type rig struct {
	*schedule.Service
	t       *testing.T
	home    string
	env     []string
	model   *agenttest.Model
	clock   *alarmtest.Clock
	store   *store.Store
	core    *core.Core
	agent   *agenttest.Agent
	bot     store.Bot
	timeout time.Duration
	// offline fails every Turn before its Agent starts.
	offline atomic.Bool
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t, home: filepath.Join(testbed.Dir(t), store.WorkspaceName), model: agenttest.NewModel()}
	r.check(os.Mkdir(r.home, 0o700))
	t.Cleanup(r.model.Close)
	r.agent = &agenttest.Agent{Called: "scripted", Model: r.model}
	r.env = []string{"HOME=" + r.home, "PATH=" + os.Getenv("PATH")}
	r.start(at("08:00"))
	t.Cleanup(r.close)
	r.bot = must(r.core.Bots.CreateBot(granttest.Person, store.Bot{Name: "Ada", Agent: "scripted"}))
	return r
}

func (r *rig) start(now time.Time) {
	env := func() []string { return r.env }
	r.store, r.clock = must(store.Open(filepath.Join(r.home, "data"))), alarmtest.NewClock(now)
	r.core = must(core.New(core.Config{
		Store: r.store, Bus: &bus.Bus{}, DataDir: filepath.Dir(r.home), PauseFile: filepath.Join(r.home, "paused"),
		BuiltIn: []agents.Agent{r.agent}, Env: env,
		Tools: func(string) []agents.MCPServer { return nil },
		Furnish: func(_ *sandbox.Box, _, thread string) error {
			if isAgent := thread != ""; isAgent && r.offline.Load() {
				return errors.New("no network")
			}
			return nil
		},
	}))
	r.Service = must(schedule.Start(schedule.Config{
		Store: r.store, Bus: r.core.Bus, Crew: r.core.Crew, Workspace: r.core.Workspace, Inbox: r.core.Inbox,
		Threads: r.core.Bots, Launcher: r.core.Launcher, Boxes: r.core.Boxes, Clock: r.clock, CheckTimeout: r.timeout,
	}))
	r.check(r.core.Start())
}

func (r *rig) close() {
	r.Close()
	r.core.Close()
	r.check(r.store.Close())
}

func (r *rig) restartAt(clock string) {
	r.close()
	r.start(at(clock))
}

func (r *rig) jump(clock string) { r.clock.Jump(at(clock)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func (r *rig) write(name, content string) {
	path := filepath.Join(r.home, name)
	r.check(os.MkdirAll(filepath.Dir(path), 0o700))
	r.check(os.WriteFile(path, []byte(content), 0o600))
}

func (r *rig) draft(text string, adjust ...func(*schedule.Draft)) schedule.Draft {
	draft := schedule.Draft{Bot: "Ada", Text: text, Timing: must(schedule.When{Every: "1h"}.Timing(r.Now()))}
	for _, change := range adjust {
		change(&draft)
	}
	return draft
}

func (r *rig) hourly(text string, adjust ...func(*schedule.Draft)) int64 {
	return must(r.Add(granttest.Person, r.draft(text, adjust...))).ID
}

// caller is a new Thread of the Bot's, whose Turn has failed.
func (r *rig) caller(bot store.Bot) agents.Caller {
	r.offline.Store(true)
	defer r.offline.Store(false)
	message := must(r.core.Messages.Send(granttest.Person, bots.Outgoing{Bot: bot.ID, Text: "Hello"}))
	must(r.core.Messages.Wait(r.t.Context(), message))
	return agents.Caller{Bot: bot.ID, Thread: message.Thread}
}

// expect looks again after each announced change and each setting of the alarm.
func (r *rig) expect(look func() []string, want ...string) {
	r.t.Helper()
	changes := r.core.Bus.Subscribe()
	defer changes.Close()
	for deadline := time.After(testbed.Patience); !slices.Equal(look(), want); changes.Take() {
		select {
		case <-changes.Ready():
		case <-r.clock.WasSet():
		case <-deadline:
			r.t.Fatalf("got %q, want %q", look(), want)
		}
	}
}

func (r *rig) expectAlarm(clock string) {
	r.t.Helper()
	r.expect(func() []string {
		if alarm := r.clock.Alarm(); !alarm.IsZero() {
			return []string{strings.TrimSuffix(alarm.UTC().Format(time.TimeOnly), ":00")}
		}
		return []string{"none"}
	}, clock)
}

// expectRuns takes them oldest first, as in "missed 09:00 ×3" or "due 09:00 #2", after the second attempt.
func (r *rig) expectRuns(id int64, want ...string) {
	r.t.Helper()
	r.expect(func() (lines []string) {
		for _, run := range slices.Backward(must(r.store.Runs(id))) {
			line := fmt.Sprintf(
				"%s %s ×%d #%d", run.State, run.Due.Local().UTC().Format("15:04"), run.Count, run.Attempts,
			)
			lines = append(lines, strings.NewReplacer(" ×1", "", " #0", "", " #1", "").Replace(line))
		}
		return lines
	}, want...)
}

func (r *rig) expectRequests(want ...string) []store.Request {
	r.t.Helper()
	r.expect(func() (lines []string) {
		for _, request := range must(r.store.Requests()) {
			lines = append(lines, string(request.Kind))
		}
		return lines
	}, want...)
	return must(r.store.Requests())
}

func (r *rig) expectMissed(count int) {
	r.t.Helper()
	missed, total := must(r.store.MissedRuns(10)), 0
	for _, m := range missed {
		total += m.Count
	}
	if total != count {
		r.t.Errorf("the Inbox would show %+v, want %d runs", missed, count)
	}
}

func (r *rig) expectThreads(count int) {
	r.t.Helper()
	if threads := must(r.store.Threads(r.bot.ID)); len(threads) != count {
		r.t.Errorf("the Bot has %d Threads, want %d", len(threads), count)
	}
}

func (r *rig) expectPrompt(part string) {
	r.t.Helper()
	if prompt := r.model.Last().Prompt().Text; !strings.Contains(prompt, part) {
		r.t.Errorf("the model was told %q, without %q", prompt, part)
	}
}
