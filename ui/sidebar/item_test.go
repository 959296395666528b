package sidebar

import (
	"strings"
	"testing"

	"omacrew/store"
	"omacrew/ui/view"
)

// itemsOf reads names such as "a a1 b": a letter is a Bot, and one with a digit a Thread of that Bot.
func itemsOf(names string) []item {
	return view.Each(strings.Fields(names), func(name string) item {
		i := item{role: toBot, group: name[:1], bot: store.BotSummary{Bot: store.Bot{ID: name[:1]}}}
		if len(name) > 1 {
			i.role, i.thread.ID = toThread, name[1:]
		}
		return i
	})
}

func TestNoRowMovesDownToTheOneUnderThePointer(t *testing.T) {
	for _, c := range []struct {
		name, shown, fresh, gone string
		pointed                  int
		want                     string
	}{
		{"a Bot below has become active", "a b c", "c a b", "", 1, "a b c"},
		{"those below the pointer may move", "a b c", "c a b", "", 0, "a c b"},
		{"a click has unfolded another Bot", "a a1 a2 b c", "a b b1 c", "", 3, "a a1 a2 b b1 c"},
		{"a Thread has begun above", "a a1 b", "a a2 a1 b", "", 2, "a a1 b"},
		{"a Thread has begun in the same Bot", "a a1 a2 b", "a a3 a1 a2 b", "", 1, "a a1 a3 a2 b"},
		{"a Bot has been deleted", "a b c", "b c", "a", 1, "b c"},
	} {
		held := steady(itemsOf(c.shown), itemsOf(c.fresh), c.pointed, func(i item) bool { return i.group == c.gone })
		got := strings.Join(view.Each(held, func(i item) string { return i.bot.ID + i.thread.ID }), " ")
		if got != c.want {
			t.Errorf("%s: the rows are %q, want %q", c.name, got, c.want)
		}
	}
}
