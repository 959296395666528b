package diff

import (
	"regexp"
	"sync"

	"github.com/aymanbagabas/go-udiff/lcs"
)

var word = sync.OnceValue(
	func() *regexp.Regexp { return regexp.MustCompile(`(?s)[\p{Latin}\p{Cyrillic}\p{Greek}\d_]+| +|.`) },
)

// Marks finds the words in which a line differs from the one that replaces it, as spans of bytes. There are none for
// lines with little in common, where marks would only be noise.
func Marks(before, after string) (removed, added []Span) {
	was, is := word().FindAllString(before, -1), word().FindAllString(after, -1)
	wasAt, isAt := offsets(was), offsets(is)
	shared := len(before)
	for _, edit := range lcs.DiffLines(was, is) {
		removed = append(removed, Span{wasAt[edit.Start], wasAt[edit.End]})
		added = append(added, Span{isAt[edit.ReplStart], isAt[edit.ReplEnd]})
		shared -= wasAt[edit.End] - wasAt[edit.Start]
	}
	if 3*shared < min(len(before), len(after)) {
		return nil, nil
	}
	return removed, added
}

// offsets says where each word begins, and then where the last ends.
func offsets(words []string) []int {
	at := make([]int, len(words)+1)
	for i, word := range words {
		at[i+1] = at[i] + len(word)
	}
	return at
}
