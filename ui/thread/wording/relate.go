package wording

import (
	"omacrew/resources/plain"
	"slices"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// Dealings is what has passed between the person and a tool call.
type Dealings struct {
	// Waiting means that a Request about the call is open.
	Waiting bool
	// Verdict is a word for what became of the last one, at the time Decided. Refused means that the call was not let run.
	Verdict string
	Decided store.Time
	Refused bool
	// Notes are the ids of the Entries that tell of this.
	Notes []int64
}

// Relations ties Requests and notices to the tool calls that they are about, so that one event has one card.
type Relations struct {
	// Calls has the Dealings by the id of their call.
	Calls map[int64]Dealings
	// Told has the ids of the Entries that another's card stands for.
	Told map[int64]bool
}

// Relate goes by subjects and times, since no Agent says which call a Request is for. What it cannot tie to one call
// for sure keeps a row of its own. The Requests are those of the Entries' Thread.
func Relate(entries []*store.Entry, requests []store.Request) Relations {
	r := Relations{Calls: map[int64]Dealings{}, Told: map[int64]bool{}}
	var calls []*store.Entry
	// decided is the call whose verdict was the last thing that happened.
	var decided *store.Entry
	for i, entry := range entries {
		switch {
		case entry.Kind == store.ToolEntry:
			calls, decided = append(calls, entry), nil
			r.joinPlan(entries[:i], entry)
		case entry.Kind == store.NoticeEntry:
			decided = r.joinVerdict(calls, entry)
		case entry.Sender == store.Omacrew && decided != nil && r.passesOnVerdict(decided, entry):
			r.note(decided, entry)
			decided = nil
		case entry.Kind == store.UserEntry:
			decided = nil
		}
	}
	for _, request := range requests {
		for _, call := range waitingFor(calls, request) {
			dealings := r.Calls[call.ID]
			dealings.Waiting = true
			r.Calls[call.ID] = dealings
		}
	}
	return r
}

func (r Relations) note(call, entry *store.Entry) {
	dealings := r.Calls[call.ID]
	dealings.Notes = append(dealings.Notes, entry.ID)
	r.Calls[call.ID], r.Told[entry.ID] = dealings, true
}

// joinPlan drops the call that changed the plan where the Agent reports the plan itself as well.
func (r Relations) joinPlan(earlier []*store.Entry, entry *store.Entry) {
	if len(earlier) == 0 {
		return
	}
	tool, plan := earlier[len(earlier)-1], entry
	if len(plan.Plan) == 0 {
		tool, plan = plan, tool
	}
	isPair := tool.Kind == store.ToolEntry && jobOf(*tool) == planning && len(tool.Plan) == 0 && plan.Text == "plan"
	if isPair && len(plan.Plan) > 0 && tool.State != store.EntryFailed {
		r.Told[tool.ID] = true
	}
}

// verdict is a notice of what became of a Request.
type verdict struct {
	format, word string
	// isAnswer means that the Request was a question, which a call that did not ask it cannot stand for.
	isAnswer, refuses bool
}

func verdicts() []verdict {
	return []verdict{
		{format: i18n.T("Approved: %s"), word: i18n.T("Approved")},
		{format: i18n.T("Running outside the sandbox: %s"), word: i18n.T("Approved")},
		{format: i18n.T("Shared: %s"), word: i18n.T("Approved")},
		{format: i18n.T("Rejected: %s"), word: i18n.T("Rejected"), refuses: true},
		{format: i18n.T("No longer waiting: %s"), word: i18n.T("Not answered"), refuses: true},
		{format: i18n.T("Helped: %s"), word: i18n.T("Helped"), isAnswer: true},
		{format: i18n.T("Answered: %s"), word: i18n.T("Answered"), isAnswer: true},
		{format: i18n.T("Dismissed: %s"), word: i18n.T("Dismissed"), isAnswer: true, refuses: true},
	}
}

// joinVerdict returns the call that a notice has the verdict on, or nil.
func (r Relations) joinVerdict(calls []*store.Entry, notice *store.Entry) *store.Entry {
	for _, v := range verdicts() {
		subject, fits := filledInto(v.format, notice.Text)
		if !fits {
			continue
		}
		candidates := narrow(openAt(calls, notice.Created), subject)
		isNamed := len(candidates) == 1 && mentions(subject, candidates[0])
		asker := lastAsker(calls, subject)
		if !isNamed && asker != nil {
			candidates = asker
		}
		if len(candidates) != 1 || v.isAnswer && jobOf(*candidates[0]) != asking && !isOurs(*candidates[0], helpTool) {
			return nil
		}
		call := candidates[0]
		dealings := r.Calls[call.ID]
		dealings.Verdict, dealings.Decided, dealings.Refused = v.word, notice.Created, v.refuses
		r.Calls[call.ID] = dealings
		r.note(call, notice)
		return call
	}
	return nil
}

// passesOnVerdict reports whether a Message from Omacrew only tells the Bot what the card says. One with the person's
// own words says more, and so does one on how a command outside the sandbox has ended.
func (r Relations) passesOnVerdict(call, message *store.Entry) bool {
	if isOurs(*call, outsideTool) {
		return r.Calls[call.ID].Refused
	}
	return isOurs(*call, shareTool) || isOurs(*call, helpTool) && !strings.Contains(message.Text, "\n")
}

func waitingFor(calls []*store.Entry, request store.Request) []*store.Entry {
	if request.Kind == store.Help {
		return lastAsker(calls, request.Summary)
	}
	if request.Kind == store.Outside || request.Kind == store.Share {
		return lastAsker(calls, request.Command)
	}
	if !slices.Contains([]store.RequestKind{store.Approval, store.Question, store.HostCall}, request.Kind) {
		return nil
	}
	open := slices.DeleteFunc(slices.Clone(calls), func(c *store.Entry) bool { return c.State != store.EntryOpen })
	return narrow(open, request.Command, request.Summary)
}

// lastAsker returns the last call with that subject whose Request outlasts it, if there is one.
func lastAsker(calls []*store.Entry, subject string) []*store.Entry {
	for _, call := range slices.Backward(calls) {
		asks := isOurs(*call, helpTool, outsideTool, shareTool) && call.State != store.EntryFailed
		if asks && mentions(subject, call) {
			return []*store.Entry{call}
		}
	}
	return nil
}

func openAt(calls []*store.Entry, moment store.Time) []*store.Entry {
	return slices.DeleteFunc(slices.Clone(calls), func(call *store.Entry) bool {
		return call.State != store.EntryOpen && call.Ended < moment
	})
}

// narrow keeps the calls that one of the texts is about, or all if there is none.
func narrow(calls []*store.Entry, texts ...string) []*store.Entry {
	named := slices.DeleteFunc(slices.Clone(calls), func(call *store.Entry) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return mentions(text, call) })
	})
	if len(named) == 0 {
		return calls
	}
	return named
}

func mentions(text string, call *store.Entry) bool {
	subject := plain.OneLine(strings.ReplaceAll(strings.TrimSuffix(call.Subject, "…"), plain.LineEnd, ""))
	return subject != "" && strings.Contains(plain.OneLine(text), subject)
}

func isOurs(entry store.Entry, tools ...string) bool {
	return entry.Server == ownServer && slices.Contains(tools, entry.Text)
}
