// Package tray is the app's StatusNotifierItem and its menu. It needs no GTK.
package tray

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"omacrew/agents/control/client"
	"omacrew/agents/crew"
	"omacrew/computer/host/session"
	"omacrew/store"
)

const (
	watcher = "org.kde.StatusNotifierWatcher"
	// flashTime is how long the icon shows that a Host tool was called.
	flashTime = 700 * time.Millisecond
	// repeatAfter is when a change is announced once more. Waybar drops a signal that comes while it reads the last.
	repeatAfter = time.Second
)

// App is what the tray shows and acts on beside the crew.
type App interface {
	Status() (client.Status, error)
	Open(client.Destination) error
	// Admit refuses a process that is not the person's, or that may not grant.
	Admit(pid int, grants bool) error
}

// Config is what a Tray is made from.
type Config struct {
	Crew    *crew.Crew
	App     App
	Session session.Finder
	// IconDir holds the icons, for an app that is not installed.
	IconDir string
	Quit    func()
}

// Tray follows the crew while it runs.
type Tray struct {
	config     Config
	registered atomic.Bool
}

// New returns a Tray that does nothing until it runs.
func New(config Config) *Tray { return &Tray{config: config} }

// Hosted reports whether a bar has taken the item. It never waits.
func (t *Tray) Hosted() bool { return t.registered.Load() }

var shownChanges = []crew.ChangeKind{crew.BotChanged, crew.ThreadChanged, crew.RequestsChanged, crew.PauseChanged, crew.HostChanged, crew.SettingsChanged}

// Run returns when ctx ends. Without a session bus it tries again whenever there is something new to show.
func (t *Tray) Run(ctx context.Context) {
	changes := t.config.Crew.Subscribe()
	defer changes.Close()
	for logged := ""; ; {
		if err := t.serve(ctx, changes); ctx.Err() == nil && err.Error() != logged {
			logged = err.Error()
			slog.Info("there is no tray icon", "error", err)
		}
		if t.registered.Store(false); !changes.Await(ctx, shownChanges...) {
			return
		}
	}
}

// serve lasts as long as one connection to the bus.
func (t *Tray) serve(ctx context.Context, changes *crew.Subscription) error {
	conn, err := t.config.Session().Bus(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	item, err := exportItem(conn, t)
	if err != nil {
		return err
	}
	watchers := make(chan *dbus.Signal, 1)
	conn.Signal(watchers)
	if err := conn.AddMatchSignal(dbus.WithMatchSender("org.freedesktop.DBus"), dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, watcher)); err != nil {
		return err
	}

	var flashEnds, repeat <-chan time.Time
	shown := t.read()
	item.show(shown, false)
	t.register(conn)
	for {
		select {
		case _, open := <-watchers:
			if !open {
				return errors.New("the session bus has gone")
			}
			t.register(conn)
			continue
		case <-repeat:
			item.announce()
			continue
		case <-flashEnds:
			flashEnds = nil
		case <-changes.Ready():
			if !changes.Took(shownChanges...) {
				continue
			}
			before := shown.lastCall()
			if shown = t.read(); shown.lastCall() > before {
				flashEnds = time.After(flashTime)
			}
		}
		if item.show(shown, flashEnds != nil) {
			repeat = time.After(repeatAfter)
		}
	}
}

func (t *Tray) register(conn *dbus.Conn) {
	ctx, cancel := context.WithTimeout(conn.Context(), session.BusTimeout)
	defer cancel()
	call := conn.Object(watcher, "/StatusNotifierWatcher").CallWithContext(ctx, watcher+".RegisterStatusNotifierItem", dbus.FlagNoAutoStart, conn.Names()[0])
	t.registered.Store(call.Err == nil)
}

// overview is all that the tray shows.
type overview struct {
	client.Status
	hideIdle bool
	bots     []store.BotSummary
	requests []store.Request
	// calls are the latest to Host tools, newest first.
	calls []store.HostEvent
}

func (o overview) lastCall() int64 {
	if len(o.calls) == 0 {
		return 0
	}
	return o.calls[0].ID
}

func (t *Tray) read() (o overview) {
	service := t.config.Crew
	status, noStatus := t.config.App.Status()
	settings, noSettings := service.Settings()
	bots, noBots := service.BotSummaries()
	requests, noRequests := service.Requests()
	calls, noCalls := service.HostCalls(listedCalls)
	if err := errors.Join(noStatus, noSettings, noBots, noRequests, noCalls); err != nil {
		slog.Warn("the tray could not read the store", "error", err)
	}
	return overview{Status: status, hideIdle: settings.HideIdleTray, bots: bots, requests: requests, calls: calls}
}
