package manage

import (
	"errors"
	"omacrew/agents/bots"
	"testing"

	"omacrew/agents/grant"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/ui/panetest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// fakeBots only edits.
type fakeBots struct{ save func(store.Bot) error }

func (f fakeBots) EditBot(_ grant.Actor, id string, edit func(*store.Bot)) (store.Bot, error) {
	bot := store.Bot{ID: id}
	edit(&bot)
	return bot, f.save(bot)
}

func (fakeBots) CreateBot(grant.Actor, store.Bot) (store.Bot, error) { panic("not called") }
func (fakeBots) SetAvatar(string, []byte) (store.Bot, error)         { panic("not called") }
func (fakeBots) DeleteBot(string) (store.Bot, error)                 { panic("not called") }
func (fakeBots) DeleteThreads(...string) (int, error)                { panic("not called") }
func (fakeBots) DeleteThread(string) error                           { panic("not called") }

func (fakeBots) EditBotWith(grant.Actor, string, bots.Consent, func(*store.Bot)) (store.Bot, error) {
	panic("not called")
}

func (fakeBots) DuplicateBot(grant.Actor, string, func(*store.Bot)) (store.Bot, error) {
	panic("not called")
}

func TestBotSwitches(t *testing.T) {
	mainThread := panetest.Start(t)
	newActions := func(r *panetest.Rig, save func(store.Bot) error) (a *Actions) {
		r.Do(func() {
			a = NewActions(r.Views, Services{Bots: fakeBots{save}}, r.Window, nil, nil)
			a.SetTarget(store.Bot{ID: "ada"}, store.Thread{})
		})
		return a
	}

	t.Run("two quick toggles are stored in order", func(t *testing.T) {
		r := mainThread.NewRig(t)
		var pinned panetest.Log[bool]
		wait, finishPinning := r.NewDelay()
		a := newActions(r, func(bot store.Bot) error {
			if bot.Pinned {
				wait()
			}
			pinned.Add(bot.Pinned)
			return nil
		})
		r.Do(func() {
			a.pin.Activate(nil)
			a.pin.Activate(nil)
		})
		finishPinning()
		pinned.Expect(r, true, false)
	})

	t.Run("a failure puts the switch back", func(t *testing.T) {
		r := mainThread.NewRig(t)
		a := newActions(r, func(store.Bot) error { return errors.New("The disk is full.") })
		r.Do(func() { a.pin.Activate(nil) })
		r.Await("the error and the old state", func() bool { return len(r.Toasts) == 1 && !a.pin.State().Boolean() })
	})
}
