// Package paths finds the files and folders of a Thread by a few letters of their path.
package paths

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sahilm/fuzzy"

	"omacrew/agents/workspace/snapshot"
)

// maxPaths is the most that are known of each folder. The deepest are the ones left out.
const maxPaths = 200_000

// Index is the paths that some folders had when it was made. It is safe for concurrent use.
type Index []string

// Read makes an Index. Paths in the first folder are relative to it, and those in any other are absolute.
func Read(ctx context.Context, folders ...string) Index {
	var index Index
	for i, folder := range folders {
		for _, path := range snapshot.List(ctx, folder, maxPaths) {
			if i > 0 {
				path = folder + "/" + path
			}
			if canBeTyped(path) {
				index = append(index, path)
			}
		}
	}
	return index
}

// canBeTyped keeps out the names that would put more than a name into a Message.
func canBeTyped(path string) bool {
	return utf8.ValidString(path) && !strings.ContainsFunc(path, func(r rune) bool {
		return r == '"' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
}

// Match returns up to limit of the paths that have the query's letters in order, in any case, the best first. It returns
// nothing once ctx has ended.
func (index Index) Match(ctx context.Context, query string, limit int) []string {
	if query == "" {
		return index[:min(len(index), limit)]
	}
	const betweenChecks = 2048
	var best []match
	for part := range slices.Chunk(index, betweenChecks) {
		if ctx.Err() != nil {
			return nil
		}
		for _, found := range fuzzy.FindNoSort(query, part) {
			if found.Str != query ||
				!strings.HasSuffix(query, "/") { // a folder that is typed in full offers what is in it
				best = append(best, match{found.Str, closeness(found.Str, query), found.Score})
			}
		}
		slices.SortStableFunc(best, compare)
		best = best[:min(len(best), limit)]
	}
	paths := make([]string, len(best))
	for i, found := range best {
		paths[i] = found.path
	}
	return paths
}

type match struct {
	path             string
	closeness, score int
}

func compare(a, b match) int {
	return cmp.Or(b.closeness-a.closeness, b.score-a.score, len(a.path)-len(b.path))
}

// closeness ranks what a person most likely means above any scattering of the same letters.
func closeness(path, query string) int {
	path, query = strings.ToLower(path), strings.ToLower(query)
	name := path[strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')+1:]
	switch {
	case path == query:
		return 3
	case strings.HasPrefix(name, query):
		return 2
	case strings.Contains(path, query):
		return 1
	default:
		return 0
	}
}
