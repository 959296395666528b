package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// speakers heads each member's part of a Group's transcript with its avatar and its name.
type speakers struct {
	views  *view.Context
	column *gtk.Box
	// bots has the members by the ids of their Threads. The Group stands in for one that has left.
	bots  map[string]store.Bot
	pool  view.Pool[*speaker]
	shown []*speaker
}

type speaker struct {
	Root         *gtk.Box
	Avatar       adw.Avatar
	Name, Remark *gtk.Label

	avatar *view.Avatar
}

func newSpeakers(views *view.Context, column *gtk.Box) *speakers {
	s := &speakers{views: views, column: column}
	s.pool.New = func() *speaker {
		heading := &speaker{}
		view.Build(uiFiles, "speaker.ui", heading)
		heading.avatar = view.NewAvatar(views, heading.Avatar)
		return heading
	}
	return s
}

// arrange puts a heading before each visible row with which another member begins.
func (s *speakers) arrange(rows []row) {
	count, speaking := 0, ""
	for _, r := range rows {
		entry := r.entry()
		if !r.root().Visible() {
			continue
		}
		if entry.Member == "" || entry.Kind == store.UserEntry && entry.Sender != store.Omacrew {
			speaking = ""
			continue
		}
		if entry.Thread != speaking {
			s.place(count, r)
			count, speaking = count+1, entry.Thread
		}
	}
	for _, spare := range s.shown[count:] {
		s.column.Remove(spare.Root)
		s.pool.Put(spare)
	}
	s.shown = s.shown[:count]
}

func (s *speakers) place(index int, above row) {
	if index == len(s.shown) {
		s.shown = append(s.shown, s.pool.Get())
	}
	heading, entry := s.shown[index], above.entry()
	next := heading.Root.NextSibling()
	if next == nil || !above.root().Eq(next) {
		heading.Root.InsertBefore(s.column, above.root())
	}
	bot, isMember := s.bots[entry.Thread]
	remark := ""
	switch {
	case bot.IsGroup():
		remark = i18n.T("no longer in the Group")
	case bot.FullAccess:
		remark = i18n.T("full access")
	}
	heading.Avatar.SetVisible(isMember && !bot.IsGroup())
	if heading.Avatar.Visible() {
		heading.avatar.Show(bot)
	}
	view.SetText(heading.Name, entry.Member)
	view.SetText(heading.Remark, remark)
}
