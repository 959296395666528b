package screen

import (
	"context"
	"github.com/diamondburned/gotk4/pkg/glib/v2"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/computer"
	"omacrew/resources/i18n"
	"omacrew/ui/view"
)

// hold is a Pane's takeover. Its zero value is none.
type hold struct {
	drop context.CancelFunc
	// control is nil until the Screen is there, and seated is set once input reaches it.
	control *computer.Control
	seated  bool
	// leaving means that the person has asked to hand back, so their next keys are not meant for the Screen.
	leaving bool
}

// TakeControl gives the person the Screen, for as long as the Pane shows it.
func (p *Pane) TakeControl() {
	if p.hold.drop != nil || p.bot == "" {
		p.focusIfHeld()
		return
	}
	bot, current := p.bot, true
	onMain := func(f func()) {
		p.views.Post(func() {
			if current {
				f()
				p.showSeat()
			}
		})
	}
	cancel := p.views.Go(func(ctx context.Context) {
		defer onMain(p.dropControl)
		control, err := p.services.Computer.TakeControl(ctx, bot, func(text string) {
			// Also with no text, or the next paste would put the Host's old text over what was copied.
			p.views.Post(func() { p.Viewer.Clipboard().SetText(view.Plain(text)) })
		})
		if err != nil {
			onMain(func() { view.Failed(p.Viewer, err) })
			return
		}
		onMain(func() {
			p.hold.control = control
			p.Picture.SetFocusable(true)
			p.focusIfHeld()
		})
		select {
		case <-control.Seated():
			onMain(func() {
				p.hold.seated = true
				p.Viewer.Announce(
					i18n.T("You have control. Ctrl+Alt+Escape hands it back."),
					gtk.AccessibleAnnouncementPriorityHigh,
				)
			})
			<-control.Done()
		case <-control.Done():
		}
	})
	p.hold.drop = func() {
		current = false
		cancel()
	}
	p.askForRoom(true)
	p.showSeat()
}

// askForRoom tells whatever holds the Pane that a takeover has begun or ended.
func (p *Pane) askForRoom(held bool) {
	p.arrange()
	p.Root.ActivateAction("divider.take-over", glib.NewVariantBoolean(held))
}

// ToggleControl takes control, or hands it back from wherever it was taken.
func (p *Pane) ToggleControl() {
	bot, actor := p.bot, p.views.Actor()
	switch {
	case p.hold.control != nil:
		p.hold.leaving = !view.Failed(p.Viewer, p.hold.control.HandBack(actor))
	case p.hold.drop != nil:
		p.dropControl()
	case p.services.Computer.State(bot).Controlled:
		p.views.Do(p.Viewer, func() error { return p.services.Computer.HandBack(actor, bot) })
	default:
		p.TakeControl()
	}
}

// dropControl frees the seat without telling the Bot that the person is done.
func (p *Pane) dropControl() {
	if p.hold.drop == nil {
		return
	}
	p.hold.drop()
	leaving := p.hold.leaving
	p.hold = hold{}
	window := view.Window(p.Picture)
	if p.Picture.IsFocus() {
		// Not to a button, which the next key would press. Nor to the composer unasked: the rest of a password would
		// become a Message.
		window.SetFocus(nil)
		if leaving {
			p.Viewer.ActivateAction("thread.focus", nil)
		} else {
			view.Toast(window, i18n.T("You no longer have control of the Screen"))
		}
	}
	p.Picture.SetFocusable(false)
	p.askForRoom(false)
	p.showSeat()
}

func (p *Pane) focusIfHeld() {
	if p.hold.control != nil && p.Picture.Mapped() {
		p.Picture.GrabFocus()
	}
}

// showSeat says below the picture who has the keyboard and the pointer.
func (p *Pane) showSeat() {
	state := p.services.Computer.State(p.bot)
	held := p.hold.drop != nil || state.Controlled
	// Translators: this marks a picture as moving in real time.
	words, style, caption, button := i18n.T("Live"), "success", p.title(), i18n.T("Take Control")
	switch {
	case p.hold.seated:
		words, style, caption = i18n.T("You have control"), "accent", i18n.T("Ctrl+Alt+Escape hands it back")
	case p.hold.drop != nil:
		words, style = i18n.T("Taking control…"), "accent"
	case state.Controlled:
		words, style, caption = i18n.T("You have control"), "accent", i18n.T("From elsewhere")
	case len(state.Waiting) > 0:
		words, style, caption = i18n.T("Waiting"), "warning", i18n.T("For the keyboard and the pointer")
	}
	if held {
		button = i18n.T("Hand Back")
	}
	p.State.SetText(words)
	p.State.SetCSSClasses([]string{"caption-heading", style})
	view.SetText(p.Caption, caption)
	p.ControlButton.SetLabel(button)
	view.SetClass(p.ControlButton, "suggested-action", held)
	view.SetClass(p.Picture, "held", p.hold.seated)
}
