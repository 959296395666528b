package store

import (
	"os"
	"path/filepath"
	"testing"

	"omacrew/store/setting"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// firstFormatRows are as the first release wrote them: one Turn with a tool call, and all else that can be waiting.
const firstFormatRows = `
INSERT INTO bots VALUES ('bot_a', 'Ada', 'ada', 'pi', '', '', 'seed', 1, 0, 0, 1, 'Be brief.', NULL);
INSERT INTO threads (id, bot, title, folder, native_session, created, updated) VALUES ('thr_a', 'bot_a', 'Trip', '/', 'native', 1, 2);
INSERT INTO turns VALUES (1, 'thr_a', 'done', 1, 2);
INSERT INTO messages VALUES (1, 'thr_a', 1, 0, ''), (2, 'thr_a', 0, 1, 'And back');
INSERT INTO entries (id, thread, turn, kind, state, created, text, arguments) VALUES
	(1, 'thr_a', 1, 'user', 'done', 1, 'Plan Tromsø', ''), (2, 'thr_a', 1, 'tool', 'done', 2, 'computer', '{}');
INSERT INTO entry_words (rowid, words) VALUES (1, 'plan tromso');
INSERT INTO attachments (id, entry, name, media_type, size, file) VALUES ('att_a', 1, 'map.txt', 'text/plain', 3, 'bot_a/map.txt');
INSERT INTO drafts (key, bot, thread, text) VALUES ('thr_a', 'bot_a', 'thr_a', 'By train');
INSERT INTO requests VALUES (1, 'thr_a', 'question', 2, 'When?', '["May"]', '', '');
INSERT INTO settings VALUES (1, '{"project_roots":["~/code"],"send_dictation":true}');`

func TestADatabaseOfTheFirstFormatOpensWhole(t *testing.T) {
	dir := t.TempDir()
	db := must(connect(filepath.Join(dir, "omacrew.db"), "_journal_mode=WAL&_foreign_keys=on"))
	must(must(migrations(db)).UpTo(t.Context(), 1))
	must(db.Exec(firstFormatRows))
	succeed(t, db.Close())

	s := open(t, dir)
	succeed(t, s.Check())
	bot, thread := must(s.Bot("ada")), must(s.Thread("thr_a"))
	if bot.Instructions != "Be brief." || thread.NativeSession != "native" || thread.State != TurnDone {
		t.Errorf("got %+v and %+v", bot, thread)
	}
	succeed(t, s.OfferTitle("thr_a", "The Agent's"))
	if after := must(s.Thread("thr_a")); after.Title != thread.Title || after.Pinned || after.Archived {
		t.Errorf("a title that the person may have given is replaced, or the Thread is marked: %+v", after)
	}
	entries, queue, err := s.Transcript("thr_a")
	succeed(t, err)
	if len(entries) != 2 || entries[0].Text != "Plan Tromsø" || entries[0].Sender != "" ||
		len(entries[0].Attachments) != 1 || entries[1].HasFrames {
		t.Errorf("the Entries are %+v", entries)
	}
	diff := cmp.Diff([]Message{{ID: 2, Thread: "thr_a", Held: true, Chain: 2, Text: "And back"}}, queue)
	if diff != "" {
		t.Errorf("the queue differs (-want +got):\n%s", diff)
	}
	draft := must(s.Draft(Place{Bot: "bot_a", Thread: "thr_a"}))
	requests := must(s.Requests())
	hits := must(s.Search("tromsø", 10))
	if draft.Text != "By train" || len(requests) != 1 || requests[0].Summary != "When?" || len(hits) != 1 {
		t.Errorf("got %+v, %+v and %+v", draft, requests, hits)
	}
	want := Settings{
		Values: setting.Values{
			ProjectRoots:   []string{"~/code"},
			SendDictation:  true,
			ScreenWidth:    1440,
			ScreenHeight:   810,
			MaxScreens:     16,
			ReplayMB:       500,
			ChainMails:     25,
			ChainWorkers:   32,
			ScheduleTurns:  100,
			LoopRepeats:    15,
			SilentMinutes:  20,
			DailyCost:      20,
			DailyTokens:    10_000_000,
			DailyTurns:     300,
			NotifyFinished: true,
			NotifyFailed:   true,
			NotifyRequests: true,
			StayAwake:      true,
		},
	}
	if diff := cmp.Diff(want, must(s.Settings())); diff != "" {
		t.Errorf("the settings differ (-want +got):\n%s", diff)
	}

	succeed(t, s.AddFrame(Thread{ID: "thr_a", Bot: "bot_a"}, Frame{Entry: 2}, []byte("picture")))
	if frames := must(s.Frames(1)); len(frames) != 1 || string(must(os.ReadFile(frames[0].Path))) != "picture" {
		t.Errorf("an old tool call has the frames %+v", frames)
	}
}

func TestATurnFromBeforeChainsCanBeContinuedAndSendMail(t *testing.T) {
	dir := t.TempDir()
	db := must(connect(filepath.Join(dir, "omacrew.db"), "_journal_mode=WAL&_foreign_keys=on"))
	must(must(migrations(db)).UpTo(t.Context(), 1))
	must(db.Exec(firstFormatRows))
	must(must(migrations(db)).UpTo(t.Context(), 3))
	must(db.Exec(`UPDATE threads SET input_tokens = 100, cost = 1, own_mode = 'plan'`))
	succeed(t, db.Close())

	s := open(t, dir)
	bot := must(s.Bot("ada"))
	if bot.Worker || bot.ToolsOff != 0 || must(s.Memory(bot.ID)) != "" ||
		must(s.Thread("thr_a")).Selection.Mode != "plan" {
		t.Errorf("the Bot is %+v", bot)
	}
	succeed(t, s.EnqueueFrom("", "thr_a", "Continue"))
	continued := must(s.Queue("thr_a"))[1]
	act := Act{
		Turn:    must(s.Deliver(continued.ID, 0)).Turn,
		Thread:  "thr_a",
		BotName: "Ada",
		Limits:  ChainLimits{Mails: 1},
	}
	must(s.Mail(act, Thread{Bot: must(s.CreateBot(Bot{Name: "Bob"})).ID}, "Hello", nil))
	succeed(t, s.RecordUsage("thr_a", UsageReport{Usage: Usage{InputTokens: 130, Cost: 1.5}}))
	if chain := must(s.Chain(continued.ID)); chain.Mails != 1 || chain.Spent != (Spent{Tokens: 30, Cost: 0.5}) {
		t.Errorf("the Chain is %+v", chain)
	}
	succeed(t, s.Check())
}

func TestARequestFromBeforeTheHostToolsKeepsItsThreadAndItsSchedule(t *testing.T) {
	dir := t.TempDir()
	db := must(connect(filepath.Join(dir, "omacrew.db"), "_journal_mode=WAL&_foreign_keys=on"))
	must(must(migrations(db)).UpTo(t.Context(), 1))
	must(db.Exec(firstFormatRows))
	must(must(migrations(db)).UpTo(t.Context(), 5))
	must(db.Exec(`UPDATE requests SET kind = ?, command = 'ls', about = 1`, Check))
	must(
		db.Exec(
			`INSERT INTO schedules (id, bot, name, at, every, cron, zone, next, one_thread, command, folder, request, text)
		VALUES (1, 'bot_a', 'Look', 0, 0, '0 9 * * *', 'UTC', 9, 0, 'ls', '/', 1, 'Look around')`,
		),
	)
	succeed(t, db.Close())

	s := open(t, dir)
	succeed(t, s.Check())
	want := Request{
		ID:      1,
		Bot:     "bot_a",
		BotName: "Ada",
		Thread:  "thr_a",
		Kind:    Check,
		Summary: "When?",
		Options: []string{"May"},
		Command: "ls",
		About:   1,
	}
	if diff := cmp.Diff([]Request{want}, must(s.Requests()), cmpopts.IgnoreFields(Request{}, "Created")); diff != "" {
		t.Errorf("the Requests differ (-want +got):\n%s", diff)
	}
	schedule := must(s.Schedule(1))
	if schedule.Request != 1 || schedule.Text != "Look around" || must(s.Bot("ada")).HostTools {
		t.Errorf("the Schedule is %+v, or its Bot has the Host tools", schedule)
	}

	succeed(t, s.DeleteThread("thr_a"))
	if requests, schedules := must(s.Requests()), must(s.Schedules("")); len(requests)+len(schedules) > 0 {
		t.Errorf("the Thread has left %+v and %+v", requests, schedules)
	}
	succeed(t, s.Check())
}

// openReleased opens a database of release 0.1.0 with those further rows.
func openReleased(t *testing.T, rows string) *Store {
	dir := t.TempDir()
	db := must(connect(filepath.Join(dir, DatabaseName), "_journal_mode=WAL&_foreign_keys=on"))
	must(must(migrations(db)).UpTo(t.Context(), 1))
	must(db.Exec(firstFormatRows))
	must(must(migrations(db)).UpTo(t.Context(), 10))
	must(db.Exec(rows))
	succeed(t, db.Close())
	return open(t, dir)
}

func TestAStoredZeroTakesTheDailyCapsOnce(t *testing.T) {
	s := openReleased(t, `UPDATE settings SET value = '{"daily_cost":0,"daily_tokens":5000}'`)
	settings := must(s.Settings())
	if settings.DailyCost != 20 || settings.DailyTokens != 5000 || settings.DailyTurns != 300 {
		t.Errorf("after the upgrade the settings are %+v", settings)
	}
	settings.DailyCost = 0
	succeed(t, s.SetSettings(settings))
	if cost := must(open(t, s.Dir()).Settings()).DailyCost; cost != 0 {
		t.Errorf("a cap that was lifted has come back as %v", cost)
	}
}

func TestTheSchedulesAndWorktreesOfTheFirstReleaseKeepAll(t *testing.T) {
	s := openReleased(t, `
		INSERT INTO schedules (id, bot, name, at, every, cron, zone, next, one_thread, command, folder, text)
			VALUES (1, 'bot_a', 'Look', 0, 0, '* * * * *', '', 9, 0, '', '', 'Look around');
		INSERT INTO threads (id, bot, title, folder, created, updated) VALUES ('thr_run', 'bot_a', 'Look', '/', 1, 2);
		INSERT INTO entries (thread, turn, kind, state, created, text, sender, sender_name)
			VALUES ('thr_run', 0, 'user', 'done', 1, 'Look around', 'schedule', 'Look');
		INSERT INTO workers VALUES ('bot_a', 'thr_a', '', '', 'bot_a', 0, 1, 1, 'done', '/code', '/worktrees/a', 'omacrew/a');
		INSERT INTO attachments (id, entry, name, media_type, size, file) VALUES ('att_b', 2, 'p.png', 'image/png', 3, 'bot_a/p.png')`)
	if old := must(s.Schedule(1)); old.Keep != 0 || old.Request != 0 || must(s.SpareThread(1, 0)) != "thr_run" {
		t.Errorf("the Schedule is %+v, or does not know its Thread", old)
	}
	if old := must(s.Checkout("/worktrees/a")); !old.Adopted || old.Worker != "bot_a" || old.Branch != "omacrew/a" {
		t.Errorf("the worktree is %+v", old)
	}
	if pictures := must(s.Entry(2)).Attachments; len(pictures) != 1 {
		t.Errorf("a tool call has the pictures %+v", pictures)
	}
}
