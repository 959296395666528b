package crew

import (
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Approve grants an approval, says that help has been given, or hands back the Screen that a reminder is about.
func (c *Crew) Approve(request store.Request) error {
	if err := c.mayGrant(); err != nil {
		return err
	}
	switch request.Kind {
	case store.HostCall:
		return c.decideHost(request, true)
	case store.Question:
		return i18n.Errorf("Request %d is a question, so it needs an answer.", request.ID)
	case store.Help:
		return c.answerHelp(request, true, "")
	case store.Reminder:
		return c.config.Takeovers.HandBack("")
	case store.ChainLimit:
		return c.ResumeChain(request.About)
	case store.DailyCap:
		return c.liftCap()
	case store.Check, store.SignedOut:
		return c.config.Decide(request, true)
	}
	return c.reply(request, agents.Reply{Accepted: true}, i18n.T("Approved: %s"))
}

// Reject refuses an approval, stops a paused Chain and dismisses any other Request.
func (c *Crew) Reject(request store.Request) error {
	switch request.Kind {
	case store.HostCall:
		return c.decideHost(request, false)
	case store.Question:
		return c.reply(request, agents.Reply{}, i18n.T("Dismissed: %s"))
	case store.Help:
		return c.answerHelp(request, false, "")
	case store.Reminder, store.DailyCap:
		return c.closeStanding(request)
	case store.ChainLimit:
		return c.StopChain(request.About)
	case store.Check, store.SignedOut:
		return c.config.Decide(request, false)
	}
	return c.reply(request, agents.Reply{}, i18n.T("Rejected: %s"))
}

// ApproveAs grants an approval in one of the further ways that its Options name.
func (c *Crew) ApproveAs(request store.Request, option string) error {
	chosen, ok := optionMeant(request.Options, option)
	switch {
	case request.Kind != store.Approval || len(request.Options) == 0:
		return i18n.Errorf("Request %d has no further way to be approved.", request.ID)
	case !ok:
		return i18n.Errorf("The option must be one of: %s", strings.Join(request.Options, " | "))
	}
	return c.reply(request, agents.Reply{Accepted: true, Chosen: []string{chosen}}, i18n.T("Approved: %s"))
}

// Answer answers a question or a call for help. An option may be given in any case and spacing, and several one a
// line or with commas between. Any other answer is refused, unless the question takes typed ones.
func (c *Crew) Answer(request store.Request, answer string) error {
	switch answer = tidyText(answer); request.Kind {
	case store.Approval, store.Reminder, store.ChainLimit, store.DailyCap, store.Check, store.HostCall, store.SignedOut:
		return i18n.Errorf("Request %d is an approval, so approve or reject it.", request.ID)
	case store.Help:
		return c.answerHelp(request, true, answer)
	}
	reply := agents.Reply{Accepted: true, Chosen: optionsMeant(request, answer)}
	switch {
	case reply.Chosen != nil:
	case len(request.Options) == 0 || request.Freeform:
		reply.Text = answer
	default:
		return i18n.Errorf("The answer must be one of: %s", strings.Join(request.Options, ", "))
	}
	return c.reply(request, reply, i18n.T("Answered: %s"))
}

// Choose answers a question with some of its Options, and with what was typed beside them.
func (c *Crew) Choose(request store.Request, chosen []string, typed string) error {
	return c.reply(request, agents.Reply{Accepted: true, Chosen: chosen, Text: tidyText(typed)}, i18n.T("Answered: %s"))
}

// optionsMeant is nil unless the whole answer is made of options.
func optionsMeant(request store.Request, answer string) []string {
	readings := [][]string{{answer}}
	if request.Multiple {
		readings = append(readings, strings.Split(answer, "\n"), strings.Split(answer, ","))
	}
	for _, parts := range readings {
		var chosen []string
		for _, part := range parts {
			if option, ok := optionMeant(request.Options, part); ok {
				chosen = append(chosen, option)
			}
		}
		if len(chosen) == len(parts) {
			return chosen
		}
	}
	return nil
}

func optionMeant(options []string, typed string) (string, bool) {
	matches := slices.DeleteFunc(slices.Clone(options), func(option string) bool { return !strings.EqualFold(oneLine(option), oneLine(typed)) })
	if len(matches) == 1 {
		return matches[0], true
	}
	return typed, slices.Contains(options, typed)
}

// reply passes the person's response on. Verdict words the notice, around the Request's summary.
func (c *Crew) reply(request store.Request, reply agents.Reply, verdict string) error {
	if err := c.mayGrant(); err != nil && reply.Accepted {
		return err
	}
	return c.ask(store.Thread{ID: request.Thread, Bot: request.Bot}, func(r *runner) error {
		open, ok := r.requests[request.ID]
		if !ok {
			return notWaiting(request)
		}
		notice := store.Notice{Text: strings.Replace(verdict, "%s", excerpt(request.Summary, subjectLength), 1)}
		// A typed answer may be a secret, and is not kept.
		notice.Details = strings.Join(slices.DeleteFunc(append([]string{request.Details, request.Command}, reply.Chosen...), func(part string) bool {
			return part == ""
		}), "\n")
		r.closeRequest(request.ID, notice)
		r.agent.Reply(open.agentID, reply)
		return nil
	})
}
