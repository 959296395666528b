// Package scope gives the app and the Bots' programs units of their own in the person's systemd. A program that a bar or
// a key has started is otherwise part of the compositor's unit, which stops, and logs the person out, as soon as the
// kernel kills any of its processes for memory.
package scope

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	systemd "github.com/coreos/go-systemd/v22/dbus"
	"github.com/godbus/dbus/v5"

	"omacrew/computer/delay"
	"omacrew/computer/host/session"
	"omacrew/computer/process"
	"omacrew/data"
)

// Slice holds the scopes of all Bots.
const Slice = "omacrew.slice"

const (
	// cpuWeight counts only while the processor is short. The desktop and its apps have 100 each.
	cpuWeight = 20
	// timeout bounds each exchange with systemd, which is slow when memory is short.
	timeout = 15 * time.Second
	// endInterval paces the look at a killed scope.
	endInterval = 20 * time.Millisecond
)

// Manager implements [process.Scopes].
type Manager struct {
	conn *systemd.Conn
	// ceiling is in bytes, and 0 until it is set. Applied is the one that the slice has.
	ceiling, applied atomic.Uint64
}

// ErrNoSystemd means that the person has no service manager, or none that can be reached.
var ErrNoSystemd = errors.New("there is no systemd on the session bus")

// Connect finds the person's systemd. It starts none.
func Connect(ctx context.Context, s session.Session) (*Manager, error) {
	conn, err := systemd.NewConnection(func() (*dbus.Conn, error) { return dial(ctx, s) })
	if err != nil {
		return nil, err
	}
	return &Manager{conn: conn}, nil
}

func dial(ctx context.Context, s session.Session) (*dbus.Conn, error) {
	conn, err := s.Bus(ctx)
	if err != nil {
		return nil, errors.Join(ErrNoSystemd, err)
	}
	ctx, cancel := context.WithTimeout(ctx, session.BusTimeout)
	defer cancel()
	var running bool
	call := conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.freedesktop.systemd1")
	if err := call.Store(&running); err != nil || !running {
		conn.Close()
		return nil, errors.Join(ErrNoSystemd, err)
	}
	return conn, nil
}

// Close leaves the scopes as they are. Each goes with its last process.
func (m *Manager) Close() { m.conn.Close() }

func property[T string | uint64](name string, value T) systemd.Property {
	return systemd.Property{Name: name, Value: dbus.MakeVariant(value)}
}

// MoveApp moves this process into a scope among the person's apps, named as desktops expect.
func (m *Manager) MoveApp() error {
	name := fmt.Sprintf("app-%s-%s.scope", data.AppID, rand.Text()[:8])
	return m.start(name, os.Getpid(), "continue", systemd.PropSlice("app.slice"), systemd.PropDescription("Omacrew"))
}

// Limit gives all Bots together a small share of a busy processor, and at most that many bytes of memory.
func (m *Manager) Limit(ceiling uint64) error {
	m.ceiling.Store(ceiling)
	if m.applied.Load() == ceiling {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	const untilLogout = true
	err := m.conn.SetUnitPropertiesContext(ctx, Slice, untilLogout,
		property("CPUWeight", uint64(cpuWeight)),
		property("MemoryMax", ceiling),
		// Without this, a runaway would fill all of the swap before it was stopped.
		property("MemorySwapMax", ceiling/4),
	)
	if err == nil {
		m.applied.Store(ceiling)
	}
	return err
}

// Enter implements [process.Scopes]. A process that cannot be moved runs in the app's scope.
func (m *Manager) Enter(pid int, load process.Load, program string) (ranOutOfMemory func() bool) {
	name := fmt.Sprintf("omacrew-%s.scope", rand.Text()[:12])
	properties := []systemd.Property{systemd.PropSlice(Slice), systemd.PropDescription("Omacrew: " + program)}
	policy := "continue"
	if load == process.Work {
		policy = "kill"
	}
	// A runaway meets a ceiling of its own first, so that the kernel does not look for a victim among other Bots.
	if ceiling := m.ceiling.Load(); ceiling > 0 {
		properties = append(properties, property("MemoryMax", ceiling/4*3))
	}
	if err := m.start(name, pid, policy, properties...); err != nil {
		slog.Warn("could not give a program a scope of its own", "program", program, "error", err)
		return func() bool { return false }
	}
	return func() bool { return m.ranOutOfMemory(name) }
}

// start returns once the process is in the new scope. The policy says what the rest of the scope does when the kernel
// kills a part of it for memory.
func (m *Manager) start(name string, pid int, policy string, properties ...systemd.Property) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	properties = append(properties, systemd.PropPids(uint32(pid)))
	done := make(chan string, 1)
	withPolicy := append(properties, property("OOMPolicy", policy)) //nolint:gocritic // both lists are needed
	_, err := m.conn.StartTransientUnitContext(ctx, name, "fail", withPolicy, done)
	if isUnknownProperty(err) { // before version 253, a scope has no policy and always goes on
		_, err = m.conn.StartTransientUnitContext(ctx, name, "fail", properties, done)
	}
	if err != nil {
		return err
	}
	select {
	case result := <-done:
		if result != "done" {
			return fmt.Errorf("the start of %s ended as %q", name, result)
		}
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the start of %s: %w", name, ctx.Err())
	}
}

func isUnknownProperty(err error) bool {
	refusal, ok := errors.AsType[dbus.Error](err)
	return ok && refusal.Name == "org.freedesktop.DBus.Error.PropertyReadOnly"
}

// ranOutOfMemory waits for a scope to end. One that has failed stays until it has been asked, and is then removed.
func (m *Manager) ranOutOfMemory(name string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for delay.For(ctx, endInterval) == nil {
		state, err := m.conn.GetUnitPropertyContext(ctx, name, "ActiveState")
		if err != nil || state.Value.Value() == "inactive" {
			return false
		}
		if state.Value.Value() != "failed" {
			continue
		}
		result, err := m.conn.GetUnitTypePropertyContext(ctx, name, "Scope", "Result")
		_ = m.conn.ResetFailedUnitContext(ctx, name) // or it goes at logout
		return err == nil && result.Value.Value() == "oom-kill"
	}
	return false
}
