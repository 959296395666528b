package store

import "slices"

// Occurrences returns the start and the end of each stretch of a text that a term of a search matches, in order.
func Occurrences(text, query string) (spans [][2]int) {
	terms, all := parseQuery(query), slices.Collect(words(text))
	for i := 0; i < len(all); {
		longest := 0
		for _, t := range terms {
			if t.matchesAt(all[i:]) {
				longest = max(longest, len(t))
			}
		}
		if longest > 0 {
			spans = append(spans, [2]int{all[i].start, all[i+longest-1].end})
		}
		i += max(longest, 1)
	}
	return spans
}
