package thread

import (
	"slices"

	"omacrew/store"
	"omacrew/ui/markdown"
	"omacrew/ui/prose/marks"
	"omacrew/ui/thread/find"
	"omacrew/ui/thread/wording"
	"omacrew/ui/view"
)

// spotlight marks what a search has found in the rows, and brings one of those places into view.
type spotlight struct {
	// search is nil while nothing is marked.
	search *marks.Search
	match  find.Match
	// query is that of a search in all Threads. It marks only its Entry, and knows no index within that.
	query string
	// pending means that the match has yet to be brought into view.
	pending bool
}

// spotlightOnWords is for a hit of a search in all Threads.
func spotlightOnWords(entry int64, query string) spotlight {
	if query == "" {
		return spotlight{}
	}
	search := &marks.Search{In: func(text string) []marks.Span {
		return view.Each(store.Occurrences(text, query), func(at [2]int) marks.Span {
			return marks.Span{Start: at[0], End: at[1]}
		})
	}}
	return spotlight{search: search, match: find.Match{Entry: entry}, query: query, pending: true}
}

// mark marks a row, and returns the label with the match if that is in it.
func (s *spotlight) mark(r row) (current *marks.Label) {
	search, index, pieces := s.search, -1, r.pieces()
	switch {
	case r.entry().ID == s.match.Entry:
		index = s.match.Index
	case s.query != "":
		search = nil
	}
	for _, piece := range pieces {
		count := piece.Highlight(search)
		if piece.Single(index) {
			current = piece.Label
		}
		if index >= 0 {
			index -= count
		}
	}
	return current
}

// preferAllWords moves a hit to the first label that has all the words, since a common one may come long before.
func (s *spotlight) preferAllWords(r row) {
	before := 0
	for _, piece := range r.pieces() {
		count := piece.Highlight(s.search)
		if count > 0 && store.Matches(piece.Widget.Text(), s.query) {
			s.match.Index = before
			return
		}
		before += count
	}
}

// follow marks the rows as they are laid out now. Once the match is among them, it has the scroller show it.
func (s *spotlight) follow(rows []row, scroller *scroller) {
	if s.search == nil {
		return
	}
	for _, r := range rows {
		arrives := s.pending && r.entry().ID == s.match.Entry && r.settled()
		if arrives && s.query != "" {
			s.preferAllWords(r)
		}
		current := s.mark(r)
		if !arrives {
			continue
		}
		s.pending = false
		if current != nil && current.Widget.Mapped() {
			scroller.bring(current.Line(scroller.column))
		} else if s.query == "" {
			scroller.jumpTo(r.root())
		}
	}
}

// shownTexts returns what the pieces of an Entry's row would read, without making one. It runs off the main thread.
func shownTexts(entry store.Entry, phrase find.Phrase, d display) []string {
	rendered := func(text string) (texts []string) {
		if phrase.MayBeIn(text) {
			for _, block := range markdown.Parse(text, markdown.Style{}) {
				texts = append(texts, block.Texts()...)
			}
		}
		return texts
	}
	switch rowKindOf(entry) {
	case textKind:
		return rendered(entry.Text)
	case mailKind:
		return rendered(view.Clip(entry.Text))
	case resultKind:
		result := wording.ResultOf(entry.Text)
		return slices.Insert(rendered(view.Clip(result.Words)), 0, result.Task)
	case toolKind:
		if !d.hideTools {
			line := headOf(entry, d.folder)
			return []string{line.Title, line.Detail}
		}
	case thinkingKind:
		if !d.hideThinking {
			return []string{view.Clip(entry.Text)}
		}
	case noticeKind:
		return []string{noticeText(entry)}
	case userKind:
		return []string{view.Clip(entry.Text)}
	case changesKind:
	}
	return nil
}
