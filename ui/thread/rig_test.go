package thread

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/app/core"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/composer"
	"omacrew/ui/decide"
	"omacrew/ui/review"
	"omacrew/ui/screen"
	"omacrew/ui/uitest"
	"omacrew/ui/view"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	succeed(err)
	return value
}

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

// rig is a real store, crew and GTK in this process. The goroutine that made it is GTK's main thread.
type rig struct {
	t        testing.TB
	store    *store.Store
	views    *view.Context
	core     *core.Core
	services Services
	// turns has those of the Bot, which the test plays.
	turns chan agenttest.Turn
	bot   store.Bot
}

var gtkStarted atomic.Bool

// newRig makes a desktop with room for that many windows of 800 by 800.
func newRig(t testing.TB, windows int) *rig {
	t.Helper()
	if gtkStarted.Swap(true) {
		t.Fatal("GTK starts only once in a process. Run one test or benchmark at a time.")
	}
	runtime.LockOSThread()
	for _, variable := range uitest.NewDesktop(t, windows*800, 800).Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	dir := testbed.Dir(t)
	r := &rig{t: t, store: must(store.Open(filepath.Join(dir, "data"))), turns: make(chan agenttest.Turn, 1)}
	t.Cleanup(func() { r.store.Close() })
	puppet := &agenttest.Agent{Called: "puppet", OnTurn: func(turn agenttest.Turn) { r.turns <- turn }}
	c := must(core.New(core.Config{
		Store: r.store, Bus: &bus.Bus{}, BuiltIn: []agents.Agent{puppet}, DataDir: dir, Env: os.Environ,
		Tools: func(string) []agents.MCPServer { return nil },
	}))
	t.Cleanup(c.Close)
	succeed(c.Start())
	c.Roster.ProbeAgents(t.Context())
	r.core, r.bot = c, must(c.Bots.CreateBot(granttest.Person, store.Bot{Name: "Ada", Agent: puppet.ID()}))
	screens := computer.New(computer.Config{
		RuntimeDir: filepath.Join(dir, "run"),
		ProfileDir: filepath.Join(dir, "profile"),
		Workspace:  dir,
		Path:       os.Getenv("PATH"),
	})
	t.Cleanup(screens.Close)

	adw.Init()
	sheet := gtk.NewCSSProvider()
	sheet.LoadFromString(view.StyleSheet())
	gtk.StyleContextAddProviderForDisplay(gdk.DisplayGetDefault(), sheet, gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
	r.services = Services{
		Store: c.Store, Entries: c.Store, Inbox: c.Inbox, Crew: c.Crew, Bots: c.Bots, Threads: c.Threads,
		Messages: c.Messages, Roster: c.Roster, Workspace: c.Workspace, Computer: screens, Reviews: c.Changes.Reviews,
		Review:   review.Services{Reviews: c.Changes.Reviews, Decide: decide.Services{Merger: c.Merger}},
		Composer: composer.Services{Store: c.Store, Drafts: c.Drafts, Messages: c.Messages, Workspace: c.Workspace},
		Screen:   screen.Services{Computer: screens},
	}
	r.views = view.NewContext(view.Services{Bus: c.Bus, Desktop: granttest.Desktop{}, Store: c.Store, ScratchDir: dir})
	t.Cleanup(r.views.Close)
	return r
}

// await runs the main loop until done holds.
func (r *rig) await(what string, done func() bool) {
	r.t.Helper()
	patience, cancel := context.WithTimeout(r.t.Context(), testbed.Patience)
	defer cancel()
	loop := glib.MainContextDefault()
	defer context.AfterFunc(patience, loop.Wakeup)()
	for !done() {
		if patience.Err() != nil {
			r.t.Fatalf("gave up waiting for %s", what)
		}
		loop.Iteration(true)
	}
}

// window is a Pane in the window that a detached Thread gets.
type window struct {
	*Pane
	rig     *rig
	painted func()
}

func (r *rig) newWindow() *window {
	var widgets struct {
		Window    *gtk.ApplicationWindow
		ThreadBin adw.Bin
	}
	view.Build(os.DirFS(".."), "thread-window.ui", &widgets)
	w := &window{rig: r, painted: func() {}}
	w.Pane = NewPane(r.views, r.services, widgets.Window, Events{Shown: func(string, string) {}, Gone: func() {}})
	widgets.ThreadBin.SetChild(w.Root)
	widgets.Window.Present()
	r.t.Cleanup(widgets.Window.Destroy)
	clock := coreglib.BaseObject(widgets.Window.FrameClock())
	handler := clock.ConnectAfter("after-paint", func() { w.painted() })
	r.t.Cleanup(func() { clock.HandlerDisconnect(handler) })
	w.openBlank()
	return w
}

// awaitFrame runs the main loop until a frame has been painted of which shows holds.
func (w *window) awaitFrame(what string, shows func() bool) {
	w.rig.t.Helper()
	shown := false
	w.painted = func() { shown = shown || shows() }
	w.rig.await(what, func() bool { return shown })
	w.painted = func() {}
}

func (w *window) openBlank() {
	w.rig.t.Helper()
	w.Show(w.rig.bot.ID, "")
	w.awaitFrame("the blank page", func() bool { return w.Content.VisibleChildName() == "blank" })
}

// open turns to a Thread, and returns once its end has been painted and no more of it is on its way.
func (w *window) open(thread *seededThread) {
	w.rig.t.Helper()
	w.Show(thread.bot, thread.id)
	w.awaitFrame("the end of the Thread", func() bool {
		rows := w.transcript.rows
		return w.state.thread.ID == thread.id && w.atRest() && rows[len(rows)-1].entry().ID == thread.last
	})
}

// atRest reports whether the view is at the end of all the text that it has.
func (w *window) atRest() bool {
	for _, r := range w.transcript.rows {
		if text, ok := r.(*textRow); ok && text.scheduled {
			return false
		}
	}
	return w.transcript.readToEnd() && w.transcript.scroller.below() < 1
}
