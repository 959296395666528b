package preferences

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"omacrew/agents/grant"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/store/setting"
	"omacrew/ui/panetest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

type fakePrefs struct {
	// changes has each setting that was stored, as "name=value".
	changes panetest.Log[string]

	mu     sync.Mutex
	values setting.Values
}

func (f *fakePrefs) Settings() (store.Settings, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return store.Settings{Values: f.values}, nil
}

func (f *fakePrefs) Apply(actor grant.Actor, edit setting.Edit) (store.Settings, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	after := f.values
	if err := edit.ApplyTo(&after); err != nil {
		return store.Settings{}, err
	}
	if err := actor.MayGrantIf(setting.Grants(f.values, after)); err != nil {
		return store.Settings{}, err
	}
	f.values = after
	for _, s := range after.List() {
		if slices.Contains(edit.Names, s.Name) {
			f.changes.Add(fmt.Sprintf("%s=%s", s.Name, s.Value))
		}
	}
	return store.Settings{Values: after}, nil
}

type rig struct {
	*panetest.Rig
	dialog *dialog
	prefs  *fakePrefs
}

func newRig(t *testing.T, mainThread *panetest.MainThread, values setting.Values) *rig {
	r := &rig{Rig: mainThread.NewRig(t), prefs: &fakePrefs{values: values}}
	r.Do(func() { r.dialog = newDialog(r.Views, Services{Store: r.prefs, Prefs: r.prefs}, values) })
	return r
}

func rowOf[R row](r *rig, name string) R {
	at := slices.IndexFunc(r.dialog.values.List(), func(s setting.Setting) bool { return s.Name == name })
	return r.dialog.rows[at].(R)
}

// expect waits until the dialog is at rest, and checks all that it has stored.
func (r *rig) expect(changes ...string) {
	r.Await("the dialog to rest", func() bool { return r.dialog.pending == 0 })
	r.prefs.changes.Expect(r.Rig, changes...)
}

func TestPreferences(t *testing.T) {
	mainThread := panetest.Start(t)

	t.Run("each kind of row stores its changes in order", func(t *testing.T) {
		r := newRig(t, mainThread, setting.Defaults())
		r.Do(func() {
			rowOf[*switchRow](r, "hide-idle-tray").Root.SetActive(true)
			rowOf[*switchRow](r, "hide-idle-tray").Root.SetActive(false)
			rowOf[*numberRow](r, "max-screens").Spin.SetValue(3)
			rowOf[*numberRow](r, "daily-cost").Spin.SetValue(2.5)
			rowOf[*numberRow](r, "daily-tokens").Spin.SetValue(1.5)
			for range 2 {
				rowOf[*folders](r, "project-root").rows.Rows()[0].Remove.Emit("clicked")
			}
		})
		r.expect("hide-idle-tray=true", "hide-idle-tray=false", "max-screens=3", "daily-cost=2.50",
			"daily-tokens=1500000", "project-root=~/Projects", "project-root=")
	})

	t.Run("a usual size is one change, and Custom is none", func(t *testing.T) {
		r := newRig(t, mainThread, setting.Defaults())
		size := rowOf[*sizeRow](r, "screen-size")
		r.Do(func() {
			size.Root.SetSelected(0)
			size.Root.SetSelected(uint(len(setting.UsualSizes)))
		})
		r.expect("screen-size=1920x1080")
		r.Await("the sides", size.sides[0].Root.Visible)
		r.Do(func() { size.sides[0].Spin.SetValue(1600) })
		r.expect("screen-size=1920x1080", "screen-size=1600x1080")
	})

	t.Run("a refusal puts the row back", func(t *testing.T) {
		r := newRig(t, mainThread, setting.Defaults())
		mails := rowOf[*numberRow](r, "chain-mails")
		r.SetInputHolder("Editor")
		r.Do(func() { mails.Spin.SetValue(500) })
		r.SetInputHolder("")
		r.expect()
		r.Await("the old value", func() bool { return mails.Spin.ValueAsInt() == setting.Defaults().ChainMails })
	})

	t.Run("passing through a rounded number leaves it alone", func(t *testing.T) {
		values := setting.Defaults()
		values.DailyTokens = 20_000
		r := newRig(t, mainThread, values)
		r.Do(rowOf[*numberRow](r, "daily-tokens").Spin.Update)
		r.expect()
	})

	t.Run("a 0 that means something else is a word", func(t *testing.T) {
		values := setting.Defaults()
		values.DailyTokens = 20_000
		r := newRig(t, mainThread, values)
		shows := func(name, want string) {
			r.Do(func() {
				if got := rowOf[*numberRow](r, name).Spin.Text(); got != want {
					t.Errorf("%s shows %q, want %q", name, got, want)
				}
			})
		}
		enter := func(name, text string) {
			r.Do(func() {
				spin := rowOf[*numberRow](r, name).Spin
				spin.SetText(text)
				spin.Update()
			})
		}
		shows("max-agents", "Automatic")
		shows("daily-tokens", "0.1")
		enter("max-agents", "Automatic")
		enter("daily-turns", "3oo")
		shows("daily-turns", "300")
		enter("daily-turns", "0")
		shows("daily-turns", "No limit")
		enter("schedule-turns", "0")
		shows("schedule-turns", "0")
		enter("max-agents", "3")
		shows("max-agents", "3")
		r.expect("daily-turns=0", "schedule-turns=0", "max-agents=3")
	})

	t.Run("it follows a change from elsewhere", func(t *testing.T) {
		r := newRig(t, mainThread, setting.Defaults())
		edit := setting.Edit{Names: []string{"send-dictation"}, Values: setting.Values{SendDictation: true}}
		if _, err := r.prefs.Apply(grant.Actor{}, edit); err != nil {
			t.Fatal(err)
		}
		r.Bus.Announce(bus.Event{Kind: bus.SettingsChanged})
		r.Await("the switch", rowOf[*switchRow](r, "send-dictation").Root.Active)
		r.expect("send-dictation=true")
	})
}
