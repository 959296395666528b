package sidebar

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/manage"
	"omacrew/ui/view"
)

// selection is the Threads that the person has picked to change all at once. While it has any, a bar offers the changes.
type selection struct {
	bin    adw.Bin
	manage *manage.Actions
	rows   func() []*row

	// bar is made on first need.
	bar *selectionBar
	// threads has the latest pick last.
	threads []string
}

type selectionBar struct {
	Root  *gtk.Box
	Count *gtk.Label
}

func (s *selection) active() bool { return len(s.threads) > 0 }

func (s *selection) toggle(thread string) {
	at := slices.Index(s.threads, thread)
	if at >= 0 {
		s.threads = slices.Delete(s.threads, at, at+1)
	} else {
		s.threads = append(s.threads, thread)
	}
	s.show()
}

// extend adds the Threads from the latest pick, or else from anchor, to another.
func (s *selection) extend(anchor, to string) {
	if s.active() {
		anchor = s.threads[len(s.threads)-1]
	}
	listed := s.listed()
	first, last := slices.Index(listed, anchor), slices.Index(listed, to)
	if first < 0 {
		first = last
	}
	s.add(listed[min(first, last) : max(first, last)+1])
}

func (s *selection) add(threads []string) {
	for _, thread := range threads {
		if !slices.Contains(s.threads, thread) {
			s.threads = append(s.threads, thread)
		}
	}
	s.show()
}

func (s *selection) end() {
	s.threads = nil
	s.show()
}

func (s *selection) listed() (threads []string) {
	for _, r := range s.rows() {
		if r.item.selectable() {
			threads = append(threads, r.item.thread.ID)
		}
	}
	return threads
}

// show first lets go of the Threads that are no longer listed, so that nothing is changed unseen.
func (s *selection) show() {
	listed := s.listed()
	s.threads = slices.DeleteFunc(s.threads, func(thread string) bool { return !slices.Contains(listed, thread) })
	for _, r := range s.rows() {
		r.showTick(s.active(), r.item.selectable() && slices.Contains(s.threads, r.item.thread.ID))
	}
	if s.active() {
		if s.bar == nil {
			s.makeBar()
		}
		s.bar.Count.SetText(i18n.Plural("%d selected", "%d selected", len(s.threads)))
	}
	s.bin.SetVisible(s.active())
}

func (s *selection) makeBar() {
	s.bar = &selectionBar{}
	view.Build(uiFiles, "selection.ui", s.bar)
	actions := gio.NewSimpleActionGroup()
	addMark := func(name string, mark store.Mark, on bool) {
		view.Action(actions, name, func() {
			s.manage.Mark(mark, on, slices.Clone(s.threads)...)
			s.end()
		})
	}
	addMark("pin", store.MarkPinned, true)
	addMark("unpin", store.MarkPinned, false)
	addMark("archive", store.MarkArchived, true)
	addMark("unarchive", store.MarkArchived, false)
	addMark("unread", store.MarkUnread, true)
	addMark("read", store.MarkUnread, false)
	view.Action(actions, "delete", func() { s.manage.Delete(slices.Clone(s.threads), s.end) })
	view.Action(actions, "end", s.end)
	s.bar.Root.InsertActionGroup("selection", actions)
	s.bin.SetChild(s.bar.Root)
}
