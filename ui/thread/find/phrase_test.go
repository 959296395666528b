package find

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
	"omacrew/store"
)

func TestMain(m *testing.M) {
	computertest.FixSeed()
	testbed.Main(m)
}

func TestPhrase(t *testing.T) {
	for _, c := range []struct{ typed, text, want string }{
		{"time", "Lifetime, TIMES", "time|TIME"},
		{"creme brulee", "ẞ Crème\nBrûlée", "Crème\nBrûlée"},
		{"aa", "aaaaa", "aa|aa"},
		{"it's", "İt’s", "İt’s"},
		{"東京", "\xffの東京タワー", "東京"},
		{"a.*(", "abc( a.*(", "a.*("},
	} {
		var found []string
		for _, span := range NewPhrase(c.typed).In(c.text) {
			found = append(found, c.text[span.Start:span.End])
		}
		if got := strings.Join(found, "|"); got != c.want {
			t.Errorf("%q in %q is %q", c.typed, c.text, got)
		}
	}
	if phrase := NewPhrase("the 重要 step"); !phrase.MayBeIn("The 重**要** `step`") || phrase.MayBeIn("The step") {
		t.Error("the quick test is wrong")
	}
}

func TestAnyPartOfATextIsFoundInIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		part := rapid.StringN(1, 5, -1).Draw(t, "part")
		text := rapid.String().Draw(t, "before") + part + rapid.String().Draw(t, "after")
		spans := NewPhrase(part).In(text)
		if len(spans) == 0 || NewPhrase(text[spans[0].Start:spans[0].End]) != NewPhrase(part) {
			t.Fatalf("found %v", spans)
		}
	})
}

func TestAScanReadsEveryBatchAndKeepsTheLatest(t *testing.T) {
	const count = 3 * batchSize
	source := Source{
		Read: func(from, before int64, limit int) (entries []store.Entry, err error) {
			for id := min(before-1, count); id >= from && len(entries) < limit; id-- {
				entries = append(entries, store.Entry{ID: id})
			}
			return entries, nil
		},
		Texts: func(entry store.Entry, _ Phrase) []string {
			if entry.ID == 1 || entry.ID == batchSize {
				return []string{"a", "ba"}
			}
			return []string{"cccccccccc"}
		},
	}
	for from, want := range map[int64][]Match{
		1: {{1, 0}, {1, 1}, {batchSize, 0}, {batchSize, 1}}, 2: {{batchSize, 0}, {batchSize, 1}},
	} {
		if got, err := source.scan(t.Context(), NewPhrase("a"), from); err != nil || !slices.Equal(got, want) {
			t.Errorf("from %d: %v, %v", from, got, err)
		}
	}
	many, _ := source.scan(t.Context(), NewPhrase("c"), 1)
	if len(many) != maxMatches || many[len(many)-1] != (Match{count, 9}) {
		t.Errorf("%d matches end in %v", len(many), many[len(many)-1])
	}
}
