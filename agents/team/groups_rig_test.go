package team_test

import (
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/crew"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

// trio is the Group "Crew" of Lea, who leads, Bob and Cy. Its Messages all go to one Thread.
type trio struct {
	*crewtest.Rig
	lea, bob, cy, group store.Bot
	thread              string
}

func newTrio(t *testing.T) *trio {
	g := &trio{Rig: crewtest.NewTeam(t)}
	g.lea, g.bob, g.cy = g.Bot, g.AddBot("Bob"), g.AddBot("Cy")
	g.group = must(
		g.Groups.CreateGroup(granttest.Person, store.Bot{Name: "Crew", Members: []store.Bot{g.lea, g.bob, g.cy}}),
	)
	return g
}

func (g *trio) try(text string, files ...string) (store.Message, error) {
	return g.Messages.Send(granttest.Person, bots.Outgoing{Bot: "crew", Thread: g.thread, Text: text, Files: files})
}

func (g *trio) say(text string, files ...string) store.Message {
	message := must(g.try(text, files...))
	g.thread = message.Thread
	return message
}

func (g *trio) handOver(from agenttest.Turn, to, text string) store.Receipt {
	return must(g.Mail.HandOver(from.Caller, to, text))
}

func (g *trio) giveFullAccess(bot store.Bot) {
	must(g.Bots.EditBot(granttest.Person, bot.ID, func(bot *store.Bot) { bot.FullAccess = true }))
}

// expectQuiet checks that no member has begun a Turn that the test has not taken.
func (g *trio) expectQuiet() {
	g.T.Helper()
	threads := append(must(g.Store.MemberThreads(g.thread)), must(g.Store.Thread(g.thread)))
	for _, thread := range slices.Concat(threads, threads) {
		g.Check(g.Crew.Do(thread, func(*crew.Runner) error { return nil }))
	}
	for _, bot := range []store.Bot{g.lea, g.bob, g.cy} {
		if turns := g.TurnsOf(bot.ID); len(turns) > 0 {
			g.T.Fatalf("%s began a Turn with %q", bot.Name, (<-turns).Text)
		}
	}
}

// expectTranscript has "who: words" for each Entry, and then "for whom: words" for each Message in line.
func (g *trio) expectTranscript(want ...string) {
	g.T.Helper()
	entries, queue, err := g.Store.Transcript(g.thread)
	g.Check(err)
	var got []string
	for _, entry := range entries {
		who := strings.Trim(entry.SenderName+">"+entry.Member, ">")
		got = append(got, strings.TrimPrefix(who+": "+entry.Text, ": "))
	}
	for _, message := range queue {
		got = append(got, "for "+message.Member+": "+message.Text)
	}
	if !slices.Equal(got, want) {
		g.T.Fatalf("the Thread is\n%q, want\n%q", got, want)
	}
}

func (g *trio) expectLacks(text string, parts ...string) {
	g.T.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			g.T.Errorf("%q is in %q", part, text)
		}
	}
}
