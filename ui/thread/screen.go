package thread

import (
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"omacrew/store"

	"omacrew/ui/screen"
	"omacrew/ui/view"
)

// ShowScreen brings the Bot's Screen into view, even if the person had put it away.
func (p *Pane) ShowScreen() {
	p.screenHidden[p.bot] = false
	p.ScreenButton.SetActive(true)
}

func (p *Pane) addScreenActions(group *gio.SimpleActionGroup) {
	view.Action(group, "toggle-screen", func() { p.ScreenButton.Activate() })
	for name, act := range map[string]func(*screen.Pane){
		"take-control": (*screen.Pane).TakeControl, "toggle-control": (*screen.Pane).ToggleControl,
		"full-screen": (*screen.Pane).ToggleFullScreen,
	} {
		view.Action(group, name, func() {
			p.ShowScreen()
			act(p.screen)
		})
	}

	replay := gio.NewSimpleAction("replay", glib.NewVariantType("x"))
	replay.ConnectActivate(func(entry *glib.Variant) { p.replayFrom(store.Frame{Entry: entry.Int64()}) })
	group.AddAction(replay)
}

// revealScreen brings a Screen that runs into view, unless the person has put it away.
func (p *Pane) revealScreen() {
	if p.services.Computer.HasScreen(p.screenBot) && !p.screenHidden[p.bot] {
		p.ScreenButton.SetActive(true)
	}
}

// updateScreen never turns to another member while the person has control.
func (p *Pane) updateScreen(of member) {
	if of.bot.ID != p.screenBot {
		if p.services.Computer.State(p.screenBot).Controlled {
			return
		}
		p.screenBot = of.bot.ID
		p.revealScreen()
	}
	p.screen.Show(of.bot.ID, of.bot.Name)
	p.screen.ShowFramesOf(of.thread.ID, p.services.Replay, p.replayFrom)
}

func (p *Pane) replayFrom(frame store.Frame) {
	if p.replay == nil {
		p.replay = screen.NewReplay(p.views, p.services.Replay, p.Reveal)
	}
	p.replay.Present(p.Root, frame)
}
