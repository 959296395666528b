package thread

import (
	"slices"

	"omacrew/store"
	"omacrew/ui/setup"
)

// member is a Bot of a Group with its hidden Thread, which is the zero value until it has had something to answer.
type member struct {
	bot    store.Bot
	thread store.Thread
}

// readMembers adds what the pane shows of a Group to a state that has its Thread and its Requests. It runs off the main thread.
func (s *state) readMembers(services Services) error {
	threads, err := services.Store.MemberThreads(s.thread.ID)
	s.speakers = map[string]store.Bot{}
	var members []member // the one that has worked last comes first
	for _, thread := range threads {
		s.speakers[thread.ID] = s.bot
		at := slices.IndexFunc(s.bot.Members, func(bot store.Bot) bool { return bot.ID == thread.Bot })
		if at >= 0 {
			s.speakers[thread.ID] = s.bot.Members[at]
			members = append(members, member{s.bot.Members[at], thread})
		}
	}
	for _, bot := range s.bot.Members {
		members = append(members, member{bot: bot})
	}
	if len(members) == 0 {
		return err
	}
	s.speaker = members[0]
	s.onScreen = firstOf(members,
		func(m member) bool {
			return slices.ContainsFunc(
				s.requests,
				func(r store.Request) bool { return r.Kind == store.Help && r.Bot == m.bot.ID },
			)
		},
		func(m member) bool { return services.Computer.HasScreen(m.bot.ID) },
	)
	// Banners and offers are about the member that is in trouble, if one is.
	troubled := firstOf(members,
		func(m member) bool { return m.thread.State == store.TurnFailed },
		func(m member) bool {
			agent, _ := services.Roster.Agent(m.bot.Agent) // a Turn says if it is gone
			return setup.Missing(agent) != ""
		},
	)
	answering, _ := store.AsRun(troubled.bot, troubled.thread)
	s.agent, _ = services.Roster.Agent(answering.Agent)
	s.thread.Substitute = s.speaker.thread.Substitute
	s.thread.Limit = troubled.thread.Limit
	s.live = services.Crew.Live(s.speaker.thread.ID)
	s.capped = slices.ContainsFunc(threads, func(t store.Thread) bool { return services.Crew.Live(t.ID).InLine })
	s.inLine = slices.Contains(services.Computer.State(s.speaker.bot.ID).Waiting, s.speaker.thread.ID)
	return err
}

// firstOf returns the first member that passes the first test which any passes, or else the first of all.
func firstOf(members []member, tests ...func(member) bool) member {
	for _, test := range tests {
		at := slices.IndexFunc(members, test)
		if at >= 0 {
			return members[at]
		}
	}
	return members[0]
}
