package changes

import (
	"testing"
	"time"

	"omacrew/store"
)

func TestTheAuthorFollowsFromWhatRanWhenAFileChanged(t *testing.T) {
	const second = 1000
	script := store.ToolCall{Created: 10 * second, Ended: 20 * second, Words: `{"command":"make\nrm a.go"}`}
	edit := store.ToolCall{Created: 30 * second, Ended: 31 * second, File: "/p/src/b.go"}
	tests := store.ToolCall{Created: 50 * second, Ended: 90 * second, Words: "npm test"}
	cutOff := store.ToolCall{Created: 30 * second, Ended: 900 * second, CutOff: true, File: "/p/src/b.go"}
	own := newWork([]store.ToolCall{script, edit})
	for _, c := range []struct {
		judge
		path    string
		changed int64
		want    store.Author
	}{
		{judge{own: own}, "a.go", 15, store.NamedByBot},
		{judge{own: own}, "src/b.go", 30, store.NamedByBot},
		{judge{own: own}, "data.go", 15, store.DuringCall},
		{judge{own: own}, "data.go", 25, store.MaybePerson},
		{judge{own: own}, "src/b.go", 40, store.MaybePerson},
		{judge{own: newWork([]store.ToolCall{tests})}, "data.go", 60, store.MaybePerson},
		{judge{own: newWork(endedByCrash([]store.ToolCall{cutOff}))}, "src/b.go", 31, store.NamedByBot},
		{judge{own: newWork(endedByCrash([]store.ToolCall{cutOff}))}, "src/b.go", 500, store.MaybePerson},
		{judge{own: own, others: own[:1]}, "data.go", 15, store.MaybeOtherTurn},
		{judge{own: own, kin: own[:1]}, "data.go", 15, store.MaybeSameChain},
		{judge{own: own, others: own[:1]}, "src/b.go", 30, store.NamedByBot},
	} {
		if got, _ := c.authorOf(store.ChangedFile{Folder: "/p", Path: c.path}, time.Unix(c.changed, 0)); got != c.want {
			t.Errorf("%s at %d s is by %q, want %q", c.path, c.changed, got, c.want)
		}
	}
}
