package awake_test

import (
	"context"
	"sync"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/host/awake"
	"omacrew/computer/host/hosttest"
	"omacrew/computer/host/session"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/store/setting"
)

func TestMain(m *testing.M) { testbed.Main(m) }

type state struct {
	settings store.Settings
	turns    []store.Turn
	requests []store.Request
}

// crew is a Store whose state a test sets.
type crew struct {
	events bus.Bus
	mu     sync.Mutex
	state  state
}

func (c *crew) read() state {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

func (c *crew) set(next state) {
	c.mu.Lock()
	c.state = next
	c.mu.Unlock()
	c.events.Announce(bus.Event{Kind: bus.ThreadChanged})
}

func (c *crew) Settings() (store.Settings, error)   { return c.read().settings, nil }
func (c *crew) RunningTurns() ([]store.Turn, error) { return c.read().turns, nil }
func (c *crew) Requests() ([]store.Request, error)  { return c.read().requests, nil }

func TestSleepIsLockedOnlyWhileATurnWorks(t *testing.T) {
	address := hosttest.NewHost(t).Bus()
	inhibitors := hosttest.NewLogind(t, address)
	host := session.Session{Env: []string{"DBUS_SYSTEM_BUS_ADDRESS=" + address}}
	c := &crew{}
	ctx, quit := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer quit()
	running.Go(func() { awake.Run(ctx, c, &c.events, func() session.Session { return host }) })

	defaults := store.Settings{Values: setting.Defaults()}
	turns := []store.Turn{{Thread: "a"}, {Thread: "b"}}
	work := func() hosttest.Inhibitor {
		c.set(state{settings: defaults, turns: turns, requests: []store.Request{{Thread: "a"}}})
		lock := testbed.Receive(t, inhibitors, "the lock")
		if lock.What != "sleep" || lock.Mode != "block" {
			t.Errorf("the lock is %+v", lock)
		}
		return lock
	}
	for name, next := range map[string]state{
		"the Turns end":           {settings: defaults},
		"all wait for the person": {settings: defaults, turns: turns, requests: []store.Request{{Thread: "a"}, {Thread: "b"}}},
		"the switch is off":       {turns: turns},
	} {
		t.Log(name)
		lock := work()
		c.set(next)
		lock.AwaitRelease(t)
	}
	lock := work()
	quit()
	lock.AwaitRelease(t)
}
