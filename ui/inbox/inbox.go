// Package inbox shows open Requests and takes the person's responses.
package inbox

import (
	"cmp"
	"fmt"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// Cards is a column of Requests. It never takes the focus, so a key meant for the composer cannot answer one.
type Cards struct {
	Root  *gtk.Box
	cards *view.List[int64, *card]
}

// NewCards returns an empty column.
func NewCards(views *view.Context) *Cards {
	root := gtk.NewBox(gtk.OrientationVertical, 8)
	root.SetVisible(false)
	answers := map[int64]string{}
	return &Cards{Root: root, cards: view.NewBoxList[int64](root, func() *card { return newCard(views, answers) })}
}

// Show brings the column up to date.
func (c *Cards) Show(requests []store.Request) {
	for i, card := range c.cards.Set(view.Keys(requests, func(r store.Request) int64 { return r.ID })) {
		if card.request.ID != requests[i].ID {
			card.show(requests[i])
		}
	}
	c.Root.SetVisible(len(requests) > 0)
}

type card struct {
	Root                      *gtk.Box
	Heading, Summary, Details *gtk.Label
	Options                   *gtk.Box
	AnswerArea                *gtk.Widget
	Answer                    *gtk.TextView
	Reject, Accept            *gtk.Button
	TakeControl               *gtk.Button

	views   *view.Context
	request store.Request
	options *view.List[int, *option]
	// answers keeps what has been typed for each Request while the person looks at other Threads.
	answers map[int64]string
}

type option struct {
	*gtk.Button
	label *gtk.Label
	value string
}

func (o *option) Widget() gtk.Widgetter { return o.Button }

func newCard(views *view.Context, answers map[int64]string) *card {
	c := &card{views: views, answers: answers}
	view.Build("request.ui", c)
	c.Answer.Buffer().ConnectChanged(func() { answers[c.request.ID] = view.BufferText(c.Answer) })
	c.options = view.NewBoxList[int](c.Options, func() *option {
		o := &option{Button: gtk.NewButton(), label: gtk.NewLabel("")}
		o.label.SetWrap(true)
		o.label.SetWrapMode(pango.WrapWordChar)
		o.SetChild(o.label)
		o.ConnectClicked(func() { c.answer(o.value) })
		return o
	})
	c.Reject.ConnectClicked(func() { c.respond(views.Crew.Reject) })
	c.Accept.ConnectClicked(func() {
		if c.request.Kind != store.Question {
			c.respond(views.Crew.Approve)
		} else {
			c.answer(view.BufferText(c.Answer))
		}
	})
	return c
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
	case store.Question:
	}
	c.TakeControl.SetVisible(request.Kind == store.Help)
	view.SetClass(c.Accept, "suggested-action", request.Kind != store.Help)
	view.SetText(c.Heading, fmt.Sprintf(heading, request.BotName))
	view.SetText(c.Summary, request.Summary)
	view.SetText(c.Details, request.Details)
	view.SetName(c.Root, cmp.Or(request.Summary, c.Heading.Text()))
	c.Reject.SetLabel(reject)
	c.Accept.SetLabel(accept)

	for i, o := range c.options.Set(view.Positions(len(request.Options))) {
		o.value = request.Options[i]
		view.SetText(o.label, o.value)
		view.SetName(o.Button, o.value)
	}
	c.Options.SetVisible(len(request.Options) > 0)
	c.Accept.SetVisible(len(request.Options) == 0)
	c.AnswerArea.SetVisible(request.Kind == store.Question && len(request.Options) == 0)
	answer, typed := c.answers[request.ID]
	if !typed {
		answer = request.Suggestion
	}
	c.Answer.Buffer().SetText(view.Plain(answer))
	c.Root.Announce(c.Heading.Text(), gtk.AccessibleAnnouncementPriorityMedium)
}

func (c *card) answer(text string) {
	c.respond(func(request store.Request) error { return c.views.Crew.Answer(request, text) })
}

func (c *card) respond(with func(store.Request) error) {
	request := c.request
	delete(c.answers, request.ID)
	c.views.Do(c.Root, func() error { return with(request) })
}
