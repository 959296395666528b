package inbox

import (
	"cmp"
	"fmt"
	"omacrew/resources/plain"
	"slices"
	"strings"
	"time"

	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/diffview"
	"omacrew/ui/view"
)

// settling is how long the buttons of a card that has appeared or moved take no click.
const settling = 500 * time.Millisecond

type card struct {
	Root                      *gtk.Box
	Heading, Summary, Details *gtk.Label
	Command, Placeholder      *gtk.Label
	// Words is the answer to a call for help.
	Words                         *gtk.Entry
	EvidenceBox                   *gtk.Box
	Evidence, AnswerArea, Buttons *gtk.Widget
	Options                       *gtk.Box
	Answer                        *gtk.TextView
	Secret                        *gtk.PasswordEntry
	Reject, Accept                *gtk.Button
	TakeControl, Open, CopyAll    *gtk.Button
	Further                       *gtk.MenuButton
	FurtherOptions                *gtk.Box

	column           *Cards
	diff             *diffview.Excerpt
	countdown        *view.Countdown // made on first need
	holds            int
	request          store.Request
	options, further *view.List[int, *option]
	ticks            *view.List[int, *tick]
}

func (c *Cards) newCard() *card {
	card := &card{column: c}
	view.Build(uiFiles, "request.ui", card)
	card.Answer.Buffer().ConnectChanged(func() {
		c.answers[card.request.ID] = view.BufferText(card.Answer)
		card.Placeholder.SetVisible(card.Answer.Buffer().CharCount() == 0)
	})
	card.Words.ConnectChanged(func() {
		c.answers[card.request.ID] = card.Words.Text()
		card.showWaysToHelp()
	})
	card.Words.ConnectActivate(func() {
		if !plain.IsBlank(card.Words.Text()) {
			card.accept()
		}
	})
	card.options = view.NewBoxList[int](card.Options, func() *option {
		return newOption(func(name string) { card.choose([]string{name}) })
	})
	card.ticks = view.NewBoxList[int](card.Options, newTick)
	card.further = view.NewBoxList[int](card.FurtherOptions, func() *option {
		o := newOption(func(name string) {
			card.Further.Popdown()
			card.respond(func(actor grant.Actor, request store.Request) error {
				return c.services.Inbox.ApproveAs(actor, request, name)
			})
		})
		o.SetCSSClasses([]string{"flat", "menu-item"})
		return o
	})
	card.Reject.ConnectClicked(func() {
		card.respond(func(_ grant.Actor, request store.Request) error { return c.services.Inbox.Reject(request) })
	})
	card.Accept.ConnectClicked(card.accept)
	card.Secret.ConnectActivate(card.accept)
	card.CopyAll.ConnectClicked(func() {
		request := card.request
		card.Root.Clipboard().SetText(
			view.Plain(strings.TrimSpace(request.Details + "\n" + request.Command + "\n" + request.Diff)),
		)
		view.Toast(card.Root, i18n.T("The whole Request is copied"))
	})
	card.Open.ConnectClicked(func() { c.open(card.request.Bot, card.request.Thread) })
	card.diff = diffview.NewExcerpt()
	card.EvidenceBox.Append(card.diff.Root)
	return card
}

func (c *card) Widget() gtk.Widgetter { return c.Root }

func (c *card) show(request store.Request) {
	c.request = request
	heading, reject, accept := i18n.T("%s has a question"), i18n.T("Dismiss"), i18n.T("Answer")
	switch request.Kind {
	case store.Approval:
		heading, reject, accept = i18n.T("%s needs your approval"), i18n.T("Reject"), i18n.T("Approve")
	case store.Help:
		heading, accept = i18n.T("%s needs your help"), i18n.T("Done")
	case store.Reminder:
		heading, accept = i18n.T("%s is waiting"), i18n.T("Hand Back")
	case store.ChainLimit:
		heading, reject, accept = i18n.T("A Chain of %s is paused"), i18n.T("Stop It"), i18n.T("Go On")
	case store.DailyCap:
		heading, reject, accept = i18n.T("%s is paused"), i18n.T("Wait"), i18n.T("Go On Today")
	case store.Loop:
		heading, reject, accept = i18n.T("%s is going in circles"), i18n.T("Stop It"), i18n.T("Go On")
	case store.Stall:
		heading, reject, accept = i18n.T("%s seems stuck"), i18n.T("Stop It"), i18n.T("Keep Waiting")
	case store.Restored:
		heading, accept = i18n.T("%s has gone back to a backup"), i18n.T("Done")
	case store.Blocked:
		heading, reject, accept = i18n.T("%s cannot start in its sandbox"), i18n.T("Stop It"), remedyOf(request)
	case store.Tripped:
		heading, accept = i18n.T("Check what %s has left"), i18n.T("Done")
	case store.Upgraded:
		heading, accept = i18n.T("New in %s"), i18n.T("Got It")
	case store.Check, store.Pace, store.Share, store.Outside, store.MailPermit:
		heading, reject, accept = i18n.T("%s needs your approval"), i18n.T("Reject"), i18n.T("Approve")
	case store.HostCall:
		heading, reject, accept = i18n.T("%s wants to use your desktop"), i18n.T("Deny"), i18n.T("Allow Once")
	case store.SignedOut:
		heading, accept = i18n.T("%s is signed out"), i18n.T("Sign In")
	case store.Question:
	}
	c.TakeControl.SetVisible(false)
	c.Open.SetVisible(c.column.open != nil && request.Thread != "")
	c.Accept.AddCSSClass("suggested-action")
	view.SetText(c.Heading, fmt.Sprintf(heading, request.BotName))
	view.SetText(c.Summary, view.Clip(view.Revealed(summaryOf(request))))
	view.SetText(c.Details, view.Clip(view.Revealed(request.Details)))
	view.SetText(c.Command, view.Clip(view.Revealed(request.Command)))
	c.diff.Show(request.Diff, "")
	c.CopyAll.SetVisible(max(len(request.Details), len(request.Command)) > view.MaxPlainText || c.diff.IsClipped())
	c.Evidence.SetVisible(request.Command != "" || request.Diff != "")
	view.SetName(c.Root, cmp.Or(request.Summary, c.Heading.Text()))
	c.Reject.SetLabel(reject)
	c.Reject.SetVisible(
		!slices.Contains([]store.RequestKind{store.Restored, store.Tripped, store.Upgraded}, request.Kind),
	)
	c.Accept.SetLabel(accept)
	c.showOptions()
	c.showCountdown()
	c.showWaysToHelp()
	c.Root.Announce(c.Heading.Text(), gtk.AccessibleAnnouncementPriorityMedium)
}

func (c *card) showCountdown() {
	_, hasDeadline := c.request.Deadline()
	if hasDeadline && c.countdown == nil {
		c.countdown = view.NewCountdown()
		c.Root.InsertChildAfter(c.countdown.Root, c.Buttons.PrevSibling())
	}
	if c.countdown != nil {
		c.countdown.Show(c.request)
	}
}

// showWaysToHelp makes the likeliest next step of a call for help stand out. Accepting one also ends a takeover.
func (c *card) showWaysToHelp() {
	if c.request.Kind != store.Help {
		return
	}
	controlled := c.column.services.Computer.State(c.request.Bot).Controlled
	typed := !plain.IsBlank(c.Words.Text())
	label := i18n.T("Done")
	switch {
	case controlled:
		label = i18n.T("Hand Back")
	case typed:
		label = i18n.T("Answer")
	}
	c.Accept.SetLabel(label)
	view.SetClass(c.Accept, "suggested-action", controlled || typed)
	c.TakeControl.SetVisible(c.column.open == nil && !controlled)
	view.SetClass(c.TakeControl, "suggested-action", !typed)
}

// focus moves to where the Request is read or an answer is typed, and never to a button.
func (c *card) focus() {
	for _, field := range []gtk.Widgetter{c.Words, c.Secret, c.Answer, c.Summary, c.Details} {
		if gtk.BaseWidget(field).IsVisible() && gtk.BaseWidget(field).GrabFocus() {
			return
		}
	}
}

// summaryOf does not say a command twice.
func summaryOf(request store.Request) string {
	if request.Command != "" && request.Summary == request.Command {
		return i18n.T("Run this command?")
	}
	return request.Summary
}

func (c *card) showOptions() {
	var single, several, further []string
	request := c.request
	switch {
	case request.Kind == store.Approval || request.Kind == store.Blocked:
		further = request.Options
	case request.Multiple:
		several = request.Options
	default:
		single = request.Options
	}
	showOptions(c.options, single, request)
	showOptions(c.further, further, request)
	for i, tick := range c.ticks.Set(view.Positions(len(several))) {
		tick.show(several[i], request.NoteOn(i))
	}
	typed := c.request.Kind == store.Question && (len(c.request.Options) == 0 || c.request.Freeform)
	c.Options.SetVisible(len(single)+len(several) > 0)
	c.Further.SetVisible(len(further) > 0)
	c.Accept.SetVisible(len(single) == 0 || typed)
	c.AnswerArea.SetVisible(typed && !c.request.Secret)
	c.Secret.SetVisible(typed && c.request.Secret)
	answer, begun := c.column.answers[c.request.ID]
	if !begun {
		answer = c.request.Suggestion
	}
	c.Words.SetVisible(request.Kind == store.Help)
	if request.Kind == store.Help {
		c.Words.SetText(view.Plain(answer))
	} else {
		c.Answer.Buffer().SetText(view.Plain(answer))
	}
	c.Placeholder.SetVisible(answer == "")
}

// holdBack keeps a click that was meant for something else from answering a Request that the person has not seen.
func (c *card) holdBack() {
	allow := func(allowed bool) {
		c.Buttons.SetCanTarget(allowed)
		c.Options.SetCanTarget(allowed || c.request.Multiple)
	}
	allow(false)
	c.holds++
	glib.TimeoutAdd(uint(settling.Milliseconds()), func() {
		c.holds--
		allow(c.holds == 0)
	})
}

// leave drops the focus, which GTK would hand to a neighbour's button.
func (c *card) leave() {
	c.Further.Popdown()
	if c.focused() {
		view.Window(c.Root).SetFocus(nil)
	}
	c.request = store.Request{}
	c.Secret.SetText("")
	c.Words.SetText("")
}

func (c *card) focused() bool {
	window := view.Window(c.Root)
	return window != nil && window.Focus() != nil && gtk.BaseWidget(window.Focus()).IsAncestor(c.Root)
}

func (c *card) accept() {
	if c.request.Kind == store.Blocked && c.remedy() {
		return
	}
	words := c.Words.Text()
	if c.request.Kind == store.Help && words != "" {
		c.respond(func(actor grant.Actor, request store.Request) error {
			return c.column.services.Inbox.Choose(actor, request, nil, words)
		})
		return
	}
	if c.request.Kind != store.Question {
		c.respond(c.column.services.Inbox.Approve)
		return
	}
	var chosen []string
	for _, tick := range c.ticks.Rows() {
		if tick.Active() {
			chosen = append(chosen, tick.name)
		}
	}
	c.choose(chosen)
}

func (c *card) choose(chosen []string) {
	typed := view.BufferText(c.Answer) + c.Secret.Text()
	c.respond(func(actor grant.Actor, request store.Request) error {
		return c.column.services.Inbox.Choose(actor, request, chosen, typed)
	})
}

func (c *card) respond(with func(grant.Actor, store.Request) error) {
	actor, request := c.column.views.Actor(), c.request
	delete(c.column.answers, request.ID)
	if c.focused() {
		c.Root.ActivateAction("thread.focus", nil)
	}
	c.column.views.Do(c.column.Root, func() error { return with(actor, request) })
}
