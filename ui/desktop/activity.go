package desktop

import (
	"errors"
	"slices"
	"strconv"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/computer/host"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/inbox"
	"omacrew/ui/view"
)

// maxLines keeps the page quick. The command line has the rest.
const maxLines = 100

type activity struct {
	Root, Asking *gtk.Box
	Pause        adw.SwitchRow
	Empty        *gtk.Widget

	views    *view.Context
	services Services
	open     func(bot, thread string)
	cards    *inbox.Cards
	sections *view.Sections
	// showing means that the switch is being set, not turned, and writing counts its changes that are on their way.
	showing bool
	writing int
}

type happenings struct {
	requests []store.Request
	events   []store.HostEvent
}

func newActivity(views *view.Context, services Services, open func(bot, thread string)) *activity {
	a := &activity{
		views:    views,
		services: services,
		open:     open,
		cards:    inbox.NewCardsOfAll(views, services.Cards, open),
		sections: view.NewSections(),
	}
	view.Build(uiFiles, "desktop-activity.ui", a)
	a.Asking.Append(a.cards.Root)
	a.Root.Append(a.sections.Root)
	loader := view.NewLoader(views, func() func() (happenings, error) { return a.read }, a.show)
	whileShown(views, a.Root, loader.Load)
	a.Pause.ConnectToggled(a.pauseToggled)
	return a
}

func (a *activity) pauseToggled() {
	if a.showing {
		return
	}
	actor, on := a.views.Actor(), a.Pause.Active()
	a.writing++
	write := func() (struct{}, error) { return struct{}{}, a.services.Crew.SetPaused(actor, on) }
	view.WriteIn(a.views, view.Pausing, write, func(_ struct{}, err error) {
		a.writing--
		view.Failed(a.Root, err)
		a.showPause()
	})
}

func (a *activity) showPause() {
	if a.writing == 0 {
		a.showing = true
		a.Pause.SetActive(a.services.Crew.Paused())
		a.showing = false
	}
}

// read runs off the main thread.
func (a *activity) read() (h happenings, _ error) {
	var errs [2]error
	h.requests, errs[0] = a.services.Inbox.Requests()
	h.requests = slices.DeleteFunc(h.requests, func(r store.Request) bool { return r.Kind != store.HostCall })
	h.events, errs[1] = a.services.Store.HostEvents(maxLines)
	return h, errors.Join(errs[:]...)
}

func (a *activity) show(h happenings, err error) {
	if view.Failed(a.Root, err) {
		return
	}
	a.showPause()
	a.cards.Show(h.requests)
	a.Asking.SetVisible(len(h.requests) > 0)
	var sections []view.Section
	clients := a.services.Host.Clients()
	if len(clients) > 0 {
		sections = append(sections, view.Section{Title: i18n.T("Clients"), Lines: view.Each(clients, a.clientLine)})
	}
	if len(h.events) > 0 {
		sections = append(
			sections,
			view.Section{Title: i18n.T("Latest Activity"), Lines: view.Each(h.events, eventLine)},
		)
	}
	a.sections.Show(sections)
	a.Empty.SetVisible(len(sections) == 0)
}

func (a *activity) clientLine(client host.Client) view.Line {
	line := view.Line{Key: client.Since.String(), Look: view.Look{
		Icon:  "utilities-terminal-symbolic",
		State: i18n.T("MCP client"),
		Title: client.Name,
		Aside: view.When(store.Time(client.Since.UnixMilli())),
		Text: view.Dotted(
			client.Version, i18n.Sprintf("Process %d", client.Pid), i18n.Plural("%d call", "%d calls", client.Calls),
		),
	}}
	if client.Bot != "" {
		line.Icon, line.State = "avatar-default-symbolic", i18n.T("Bot")
		line.Text = view.Dotted(line.State, i18n.Plural("%d call", "%d calls", client.Calls))
		line.Open = func() { a.open(client.Bot, client.Thread) }
	}
	return line
}

func eventLine(event store.HostEvent) view.Line {
	look := view.Look{Title: event.Summary, Aside: view.When(event.Created), Style: "dimmed"}
	switch event.State {
	case store.CallDone:
		look.Icon, look.Style, look.State = "object-select-symbolic", "success", i18n.T("Done")
	case store.CallWaiting:
		look.Icon, look.Style, look.State = "dialog-question-symbolic", "accent", i18n.T("Waiting for you")
	case store.CallRunning:
		look.Icon, look.Style, look.State = "content-loading-symbolic", "accent", i18n.T("Running")
	case store.CallFailed:
		look.Icon, look.Style, look.State = "dialog-warning-symbolic", "error", i18n.T("Failed")
	case store.CallDenied:
		look.Icon, look.Style, look.State = "action-unavailable-symbolic", "warning", i18n.T("Denied")
	case store.CallBlocked:
		look.Icon, look.Style, look.State = "action-unavailable-symbolic", "warning", i18n.T("Blocked")
	case store.CallCancelled:
		look.Icon, look.State = "window-close-symbolic", i18n.T("Cancelled")
	case store.ClientAttached:
		look.Icon, look.State = "list-add-symbolic", event.Summary
	case store.ClientDetached:
		look.Icon, look.State = "list-remove-symbolic", event.Summary
	case store.GateNotice:
		look.Icon, look.State = "dialog-information-symbolic", i18n.T("Notice")
	}
	look.Text = view.Dotted(event.Client, event.Note)
	if event.State == store.CallWaiting || event.State == store.CallRunning {
		look.Text = view.Dotted(event.Client, look.State)
	}
	return view.Line{Key: strconv.FormatInt(event.ID, 10), Look: look}
}
