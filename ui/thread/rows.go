package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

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

type rowFactory struct {
	views     *view.Context
	entries   Entries
	prose     *prose.Factory
	reviewing *reviewing
	// unfolded is called when the reader opens something, which must then not scroll away.
	unfolded func()
	// regroup is called when the reader opens or closes a run of tool calls.
	regroup func()
	pools   map[store.EntryKind]*view.Pool[row]
}

func newRowFactory(views *view.Context, entries Entries, reviewing *reviewing, unfolded, regroup func()) *rowFactory {
	f := &rowFactory{
		views:     views,
		entries:   entries,
		reviewing: reviewing,
		prose:     prose.NewFactory(views),
		unfolded:  unfolded,
		regroup:   regroup,
	}
	f.pools = map[store.EntryKind]*view.Pool[row]{
		store.UserEntry:     {New: f.newUserRow},
		store.TextEntry:     {New: f.newTextRow},
		store.ThinkingEntry: {New: f.newThinkingRow},
		store.ToolEntry:     {New: f.newToolRow},
		store.NoticeEntry:   {New: f.newNoticeRow},
		store.ChangesEntry:  {New: f.newChangesRow},
	}
	return f
}

// rowKind sets what Omacrew has told a Bot apart from the person's own words.
func rowKind(entry store.Entry) store.EntryKind {
	if entry.Sender == store.Omacrew {
		return store.NoticeEntry
	}
	return entry.Kind
}

func (f *rowFactory) get(entry store.Entry) row { return f.pools[rowKind(entry)].Get() }

func (f *rowFactory) put(r row) {
	kind := rowKind(*r.entry())
	r.reset()
	r.root().RemoveCSSClass("found")
	*r.entry() = store.Entry{}
	f.pools[kind].Put(r)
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
