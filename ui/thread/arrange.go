package thread

import (
	"omacrew/ui/thread/wording"
	"omacrew/ui/view"
	"slices"
	"strings"

	transcripts "omacrew/agents/transcript"
	"omacrew/resources/plain"

	"omacrew/store"
)

// foldRunsFrom is the length from which a run of tool calls is folded down to its last.
const foldRunsFrom = 4

// display is what decides how rows show, apart from the rows themselves.
type display struct {
	hideThinking, hideTools bool
	// working means that the last Turn is still running.
	working bool
	// atLimit means that a banner has the step that helps, in place of the last notice.
	atLimit bool
	// found is the Entry that a search led to, which shows regardless.
	found int64
	// folder is the Thread's.
	folder string
}

// arrange settles what depends on a row's neighbours: which rows show, which tool calls wait, how they group,
// and which plan and offer are current.
func arrange(rows []row, d display, requests []store.Request, atEnd bool) {
	var relations wording.Relations
	if !d.hideTools {
		relations = wording.Relate(view.Each(rows, row.entry), requests)
	}
	var plan *toolRow
	for _, r := range rows {
		if tool, ok := r.(*toolRow); ok && len(tool.shown.Plan) > 0 {
			plan = tool
		}
	}

	var run []*toolRow
	for i, r := range rows {
		entry := r.entry()
		tool, isTool := r.(*toolRow)
		hidden := entry.ID != d.found &&
			(relations.Told[entry.ID] || isDelivered(entry, rows[i+1:]) ||
				d.hideThinking && entry.Kind == store.ThinkingEntry || d.hideTools && isTool && tool != plan)
		if isTool {
			tool.setCurrentPlan(tool == plan)
			tool.setFolder(d.folder)
			tool.setDealings(relations.Calls[entry.ID])
		}
		if isTool && !hidden {
			run = append(run, tool)
			continue
		}
		r.root().SetVisible(!hidden)
		if !hidden {
			group(run, d.found)
			run = nil
		}
		switch r := r.(type) {
		case *noticeRow:
			r.setOffering(atEnd && (isLast(rows[i+1:]) || isLastTrouble(entry, rows[i+1:])) && !d.atLimit)
		case *textRow:
			r.setEnding(endsTurn(rows[i+1:], entry, d.working && atEnd))
		}
	}
	group(run, d.found)
}

// isLast reports whether a row ends the Thread, given those after it. After a crash, the card for a Turn's changes comes
// behind its last notice. The link to a fork does not move the Thread on either.
func isLast(later []row) bool {
	return !slices.ContainsFunc(later, func(r row) bool {
		return r.entry().Kind != store.ChangesEntry && r.entry().Offer != store.OfferOpenThread
	})
}

// isLastTrouble reports whether a member's notice is still to be acted on, although other members have spoken after it.
func isLastTrouble(notice *store.Entry, later []row) bool {
	return notice.Member != "" && !slices.ContainsFunc(later, func(r row) bool {
		entry := r.entry()
		return entry.Member == "" || entry.Offer != "" ||
			entry.Thread == notice.Thread && entry.Kind != store.ChangesEntry
	})
}

// isDelivered reports whether an Entry is a call to hand over whose words a later row shows.
func isDelivered(call *store.Entry, later []row) bool {
	isHandover := call.Kind == store.ToolEntry && call.Text == wording.HandOverTool && call.State == store.EntryDone
	return isHandover && slices.ContainsFunc(later, func(r row) bool {
		entry := r.entry()
		start := plain.Excerpt(entry.Member+": "+entry.Text, transcripts.SubjectLength)
		return entry.Sender == store.Member && entry.SenderThread == call.Thread &&
			strings.EqualFold(start, call.Subject)
	})
}

// endsTurn reports whether a text is the last of its Turn, given the rows after it.
func endsTurn(later []row, text *store.Entry, lastTurnRuns bool) bool {
	for _, r := range later {
		// The past of a fork, or of a Native Session from elsewhere, is in no Turn.
		entry := r.entry()
		if entry.Turn != text.Turn || entry.Thread != text.Thread || text.Turn == 0 && entry.Kind == store.UserEntry {
			return true
		}
		if entry.Kind == store.TextEntry {
			return false
		}
	}
	return !lastTurnRuns
}

// group joins neighbouring tool calls into one card. In a long run, the first row carries a button that stands for
// the calls which need no attention.
func group(run []*toolRow, found int64) {
	routine := func(r *toolRow) bool {
		return len(run) >= foldRunsFrom && r != run[len(run)-1] && r.shown.State == store.EntryDone &&
			r.shown.File == "" && r.shown.ID != found && !r.currentPlan && !r.Toggle.Active() &&
			!r.dealings.Waiting && !r.dealings.Refused
	}
	foldable := len(slices.DeleteFunc(slices.Clone(run), func(r *toolRow) bool { return !routine(r) }))
	if foldable < 2 {
		foldable = 0
	}
	for i, r := range run {
		if i > 0 && r.Group.Active() { // it was the first until an earlier page came
			r.Group.SetActive(false)
			run[0].Group.SetActive(true)
		}
	}
	for i, r := range run {
		folded := foldable > 0 && routine(r) && !run[0].Group.Active()
		r.Root.SetVisible(i == 0 || !folded)
		r.place(groupPlace{first: i == 0, last: i == len(run)-1, folded: folded, foldable: foldable})
	}
}
