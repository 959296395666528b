package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"omacrew/ui/prose/folders"
	"omacrew/ui/prose/marks"

	"omacrew/store"
	"omacrew/ui/prose"
	"omacrew/ui/view"
)

// row shows one Entry. Rows are recycled: after reset, one may be given another Entry of its kind.
type row interface {
	root() *gtk.Widget
	entry() *store.Entry
	// show shows the Entry, or a newer state of it.
	show(store.Entry)
	// reveal unfolds the row for a reader who has searched for something in it.
	reveal()
	// restyle follows a change between light and dark.
	restyle()
	// pieces lists the labels that can be selected and searched. Those that [shownTexts] knows come first.
	pieces() []marks.Piece
	// settled reports whether the row shows all that it is going to.
	settled() bool
	reset()
}

// streamingRow is a row whose text can grow.
type streamingRow interface {
	// length is how many bytes of text it has.
	length() int
	appendText(string)
}

// baseRow is what all rows share.
type baseRow struct {
	widget *gtk.Widget
	shown  store.Entry
}

func (r *baseRow) root() *gtk.Widget   { return r.widget }
func (r *baseRow) entry() *store.Entry { return &r.shown }
func (*baseRow) reveal()               {}
func (*baseRow) restyle()              {}
func (*baseRow) pieces() []marks.Piece { return nil }
func (*baseRow) settled() bool         { return true }

// rowKind says which row shows an Entry.
type rowKind int

const (
	userKind rowKind = iota
	mailKind
	resultKind
	textKind
	thinkingKind
	toolKind
	noticeKind
	changesKind
)

// rowKindOf sets what Omacrew, Bots and Schedules have told a Bot apart from a person's own words.
func rowKindOf(entry store.Entry) rowKind {
	switch entry.Sender {
	case store.Omacrew:
		return noticeKind
	case store.Result:
		return resultKind
	case store.Mail, store.Parent, store.Scheduled, store.Member:
		return mailKind
	case store.Slack:
	}
	switch entry.Kind {
	case store.TextEntry:
		return textKind
	case store.ThinkingEntry:
		return thinkingKind
	case store.ToolEntry:
		return toolKind
	case store.NoticeEntry:
		return noticeKind
	case store.ChangesEntry:
		return changesKind
	case store.UserEntry:
	}
	return userKind
}

type rowFactory struct {
	views     *view.Context
	services  Services
	prose     *prose.Factory
	reviewing *reviewing
	// unfolded is called when the reader opens something, which must then not scroll away.
	unfolded func()
	// regroup is called when the reader opens or closes a run of tool calls.
	regroup func()
	pools   map[rowKind]*view.Pool[row]
	// bodies serves all tool cards. With one of its own, each would in time keep the widgets of a diff and a picture.
	bodies view.Pool[*toolBody]
}

func newRowFactory(views *view.Context, services Services, reviewing *reviewing, unfolded, regroup func()) *rowFactory {
	f := &rowFactory{
		views:     views,
		services:  services,
		reviewing: reviewing,
		prose:     prose.NewFactory(views),
		unfolded:  unfolded,
		regroup:   regroup,
	}
	f.bodies.New = f.newToolBody
	f.pools = map[rowKind]*view.Pool[row]{
		userKind:     {New: f.newUserRow},
		mailKind:     {New: f.newMailRow},
		resultKind:   {New: f.newResultRow},
		textKind:     {New: f.newTextRow},
		thinkingKind: {New: f.newThinkingRow},
		toolKind:     {New: f.newToolRow},
		noticeKind:   {New: f.newNoticeRow},
		changesKind:  {New: f.newChangesRow},
	}
	return f
}

func (f *rowFactory) get(entry store.Entry) row { return f.pools[rowKindOf(entry)].Get() }

func (f *rowFactory) put(r row) {
	kind := rowKindOf(*r.entry())
	for _, piece := range r.pieces() {
		piece.Clear()
	}
	r.reset()
	r.root().RemoveCSSClass("found")
	*r.entry() = store.Entry{}
	f.pools[kind].Put(r)
}

// foldersOf returns the read of the folders in which an Entry's paths lie. Those of a Worker that sent it come first.
func (f *rowFactory) foldersOf(entry store.Entry) func() (folders.Set, error) {
	return folders.Of(f.services.Workspace, entry.SenderThread, entry.Thread)
}

// onUnfold calls toggled whenever a fold opens or closes.
func (f *rowFactory) onUnfold(toggle *gtk.ToggleButton, toggled func()) {
	toggle.ConnectToggled(func() {
		if toggle.Active() {
			f.unfolded()
		}
		toggled()
	})
}
