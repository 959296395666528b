package receipt

import (
	"cmp"
	"slices"
	"strings"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

const excerptLength = 200

// ownServer is the MCP server with Omacrew's tools. Of those, staysInside change nothing that lasts, or are told in
// other ways.
const ownServer = "crew"

var staysInside = []string{
	"app",
	"ask_for_help",
	"browser",
	"computer",
	"get_rest",
	"hand_over",
	"inspect_worker",
	"list_agents",
	"list_bots",
	"list_workers",
	"log_action",
	"message_worker",
	"projects",
	"search_threads",
	"send_bot_message",
	"set_status",
	"share_folder",
	"spawn_workers",
	"stop_worker",
}

// timeline gathers the Events of a Chain.
type timeline struct {
	turns  map[int64]store.ChainTurn
	events []Event
	// visited has the sites of each Turn, and changed the absolute paths that snapshots have seen change.
	visited map[int64][]string
	changed map[string]bool
	// unseen are files that tools wrote beyond those, and remarks say where snapshots are missing.
	unseen, remarks []string
	usedOwnTools    bool
}

func newTimeline(history store.ChainHistory, changed []changes.Turn) *timeline {
	t := &timeline{turns: map[int64]store.ChainTurn{}, visited: map[int64][]string{}, changed: map[string]bool{}}
	for _, turn := range history.Turns {
		t.turns[turn.ID] = turn
	}
	for _, turn := range changed {
		for _, file := range turn.Files {
			t.changed[file.FullPath()] = true
		}
	}
	for _, entry := range history.Entries {
		if entry.Kind == store.UserEntry {
			t.addMessage(entry)
		} else {
			t.addCall(entry)
		}
	}
	for _, deed := range history.Deeds {
		t.addDeed(deed)
	}
	for _, turn := range changed {
		t.addFiles(turn)
	}
	for _, turn := range history.Turns {
		t.addEnd(turn)
	}
	return t
}

func (t *timeline) add(turn int64, moment store.Time, event Event) {
	of := t.turns[turn]
	event.Time, event.Turn, event.Bot, event.BotName, event.Thread = moment, turn, of.Bot, of.BotName, of.Thread
	t.events = append(t.events, event)
}

func (t *timeline) addMessage(entry store.ChainEntry) {
	to := t.turns[entry.Turn].BotName
	event := Event{Kind: Message, Text: plain.Excerpt(entry.Text, excerptLength)}
	switch entry.Sender {
	case store.Mail:
		event.Kind, event.Title = Mail, i18n.Sprintf("Mail from %s to %s", entry.SenderName, to)
	case store.Member:
		event.Kind, event.Title = Mail, i18n.Sprintf("%s handed over to %s", entry.SenderName, to)
	case store.Parent:
		event.Kind, event.Title = Task, i18n.Sprintf("%s gave the Worker %s a task", entry.SenderName, to)
	case store.Result:
		event.Kind, event.Title = Result, i18n.Sprintf("The Worker %s reported to %s", entry.SenderName, to)
	case store.Omacrew, store.Scheduled, store.Slack:
		event.Title = i18n.Sprintf("Message from %s to %s", cmp.Or(entry.SenderName, "Omacrew"), to)
	default:
		event.Title = i18n.Sprintf("You asked %s", to)
	}
	t.add(entry.Turn, entry.Created, event)
}

func (t *timeline) addCall(call store.ChainEntry) {
	t.usedOwnTools = t.usedOwnTools || call.Server == ""
	if call.File != "" && !t.changed[call.File] && t.turns[call.Turn].State != store.TurnRunning {
		t.unseen = append(t.unseen, call.File)
	}
	if call.State == store.EntryFailed {
		return
	}
	for _, site := range sitesOf(call.Addresses) {
		t.addSite(call.Turn, call.Created, site)
	}
	if call.Server != "" && (call.Server != ownServer || !slices.Contains(staysInside, call.Text)) {
		title := i18n.Sprintf("%s used %s", t.turns[call.Turn].BotName, call.Text)
		t.add(call.Turn, call.Created, Event{Kind: Outside, Title: title, Text: call.Subject})
	}
}

func (t *timeline) addSite(turn int64, moment store.Time, site string) {
	if !slices.Contains(t.visited[turn], site) {
		t.visited[turn] = append(t.visited[turn], site)
		t.add(
			turn,
			moment,
			Event{Kind: Site, Title: i18n.Sprintf("%s visited %s", t.turns[turn].BotName, site), Text: site},
		)
	}
}

func (t *timeline) addDeed(deed store.Deed) {
	name := t.turns[deed.Turn].BotName
	switch deed.Kind {
	case store.Visited:
		t.addSite(deed.Turn, deed.Created, deed.Text)
	case store.Accepted:
		t.add(
			deed.Turn,
			deed.Created,
			Event{Kind: Approved, Title: i18n.Sprintf("You said yes to %s", name), Text: deed.Text},
		)
	case store.Refused:
		t.add(
			deed.Turn,
			deed.Created,
			Event{Kind: Rejected, Title: i18n.Sprintf("You said no to %s", name), Text: deed.Text},
		)
	}
}

func (t *timeline) addFiles(turn changes.Turn) {
	t.remarks = append(t.remarks, turn.Remarks...)
	if len(turn.Files) == 0 {
		return
	}
	var names []string
	for _, file := range turn.Files {
		names = append(names, file.Path)
		if file.Form == store.UnkeptFile {
			t.unseen = append(t.unseen, file.FullPath())
		}
	}
	title := i18n.Sprintf("%s changed %s", t.turns[turn.ID].BotName, turn.Summary())
	if turn.IsUndone() {
		title = i18n.Sprintf("%s (undone)", title)
	}
	t.add(turn.ID, turn.Ended, Event{Kind: Files, Title: title, Text: list(names), Files: turn.Files})
}

func (t *timeline) addEnd(turn store.ChainTurn) {
	if store.IsGroup(turn.Bot) && !store.IsMemberThread(turn.Thread) { // a round ends as its members' Turns do
		return
	}
	var title string
	switch turn.State {
	case store.TurnRunning:
		return
	case store.TurnDone:
		title = i18n.Sprintf("%s finished", turn.BotName)
	case store.TurnFailed:
		title = i18n.Sprintf("%s failed", turn.BotName)
	case store.TurnStopped, store.TurnInterrupted:
		title = i18n.Sprintf("%s was stopped", turn.BotName)
	}
	t.add(turn.ID, turn.Ended, Event{Kind: End, Title: title, Spent: turn.Spent})
}

// list names each once, and is cut short.
func list(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return plain.Excerpt(strings.Join(names[:min(len(names), excerptLength)], ", "), excerptLength)
}

// lasting says what an undo of the files leaves as it is.
func (t *timeline) lasting() (sentences []string) {
	byKind := map[Kind][]string{}
	for _, event := range t.events {
		byKind[event.Kind] = append(byKind[event.Kind], event.Text)
	}
	if mails := len(byKind[Mail]); mails > 0 {
		sentences = append(sentences, i18n.Plural("%d mail has been read.", "%d mails have been read.", mails))
	}
	if sites := byKind[Site]; len(sites) > 0 {
		sentences = append(sentences, i18n.Sprintf("Whatever was done on these sites stays done: %s", list(sites)))
	}
	if calls := len(byKind[Outside]); calls > 0 {
		sentences = append(
			sentences,
			i18n.Plural("%d call has reached beyond the folders, as to a Plugin or your desktop.",
				"%d calls have reached beyond the folders, as to Plugins or your desktop.", calls),
		)
	}
	if len(t.unseen) > 0 {
		sentences = append(sentences, i18n.Sprintf("No copy was kept of: %s", list(t.unseen)))
	}
	slices.Sort(t.remarks)
	sentences = append(sentences, slices.Compact(t.remarks)...)
	if t.usedOwnTools {
		sentences = append(
			sentences,
			i18n.T("Commits, pushes and whatever else a command did beyond the files stay done."),
		)
	}
	return append(sentences, i18n.T("What the models have used stays spent."))
}
