package manage

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/roster"
	"omacrew/agents/signin"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// signInRow chooses one of an Agent's Sign-ins. An empty name stands for the default one.
type signInRow struct {
	adw.ComboRow
	chosen *string
	// names is nil while the row is being filled.
	names []string
}

func newSignInRow(row adw.ComboRow, chosen *string) *signInRow {
	r := &signInRow{ComboRow: row, chosen: chosen}
	r.ConnectSelected(func() {
		if r.names != nil {
			*chosen = r.names[r.Selected()]
		}
	})
	return r
}

func (r *signInRow) offer(agent roster.Info) {
	names := slices.DeleteFunc(slices.Concat([]string{*r.chosen}, agent.SignIns), func(name string) bool {
		return name == signin.Default
	})
	names = slices.Compact(slices.Sorted(slices.Values(append(names, ""))))
	if !slices.Equal(names, r.names) {
		r.names = nil
		r.SetModel(gtk.NewStringList(append([]string{i18n.T("Default")}, view.Each(names[1:], view.Plain)...)))
	}
	r.SetSelected(uint(slices.Index(names, *r.chosen)))
	r.names = names
}

// hasChoice reports whether there is any but the default one.
func (r *signInRow) hasChoice() bool { return len(r.names) > 1 }
