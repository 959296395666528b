package plugins

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/grant"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/mcpconfig"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/ui/panetest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// fakePlugins has one server, which can only be switched.
type fakePlugins struct {
	// disabling is called before the server is switched off.
	disabling func()
	disabled  atomic.Bool
	changes   panetest.Log[bool]
}

func (f *fakePlugins) Servers() []plugins.Server {
	return []plugins.Server{{MCPServer: store.MCPServer{ID: "notes", Name: "Notes", Disabled: f.disabled.Load()}}}
}

func (f *fakePlugins) SetEnabled(actor grant.Actor, _ string, enabled bool) error {
	if err := actor.MayGrantIf(enabled); err != nil {
		return err
	}
	if !enabled {
		f.disabling()
	}
	f.disabled.Store(!enabled)
	f.changes.Add(enabled)
	return nil
}

func (*fakePlugins) Where(context.Context) string   { return "" }
func (*fakePlugins) Vet(mcpconfig.Server) error     { panic("not called") }
func (*fakePlugins) NewIn(string) ([]string, error) { panic("not called") }
func (*fakePlugins) Check(string) error             { panic("not called") }

func (*fakePlugins) Add(context.Context, grant.Actor, mcpconfig.Server) (string, error) {
	panic("not called")
}

func (*fakePlugins) Edit(context.Context, grant.Actor, string, func(*mcpconfig.Server)) error {
	panic("not called")
}

func (*fakePlugins) Import(context.Context, grant.Actor, string) ([]plugins.Imported, error) {
	panic("not called")
}

func (*fakePlugins) Remove(context.Context, string) (accounts.Revocation, error) {
	panic("not called")
}

func TestServerSwitch(t *testing.T) {
	mainThread := panetest.Start(t)
	show := func(r *panetest.Rig, fake *fakePlugins) (enabled *gtk.Switch) {
		r.Do(func() {
			r.Window.SetChild(newServers(r.Views, Services{Plugins: fake}))
			r.Window.Present()
		})
		r.Await("the server's row", func() bool { return len(panetest.Find[*gtk.Switch](r.Window)) > 0 })
		r.Do(func() {
			for _, found := range panetest.Find[*gtk.Switch](r.Window) {
				if found.Visible() { // libadwaita hides one of its own in the row
					enabled = found
				}
			}
		})
		return enabled
	}

	t.Run("two quick toggles are stored in order", func(t *testing.T) {
		r := mainThread.NewRig(t)
		disabling, finishDisabling := r.NewDelay()
		fake := &fakePlugins{disabling: disabling}
		enabled := show(r, fake)
		r.Do(func() {
			enabled.SetActive(false)
			enabled.SetActive(true)
		})
		r.AwaitWrites()
		finishDisabling()
		fake.changes.Expect(r, false, true)
	})

	t.Run("a refusal puts the switch back", func(t *testing.T) {
		r := mainThread.NewRig(t)
		fake := &fakePlugins{}
		fake.disabled.Store(true)
		enabled := show(r, fake)
		r.SetInputHolder("Editor")
		r.Do(func() { enabled.SetActive(true) })
		r.Await("the error and the old state", func() bool { return len(r.Toasts) == 1 && !enabled.Active() })
		fake.changes.Expect(r)
	})
}
