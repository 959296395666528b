package backup_test

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"omacrew/agents/alarm/alarmtest"
	"omacrew/agents/backup"
	"omacrew/agents/plugins/secrets"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestFilesComeBackAsTheyWere(t *testing.T) {
	t.Parallel()
	old, fresh := newHome(t), newHome(t)
	script, written := old.write("workspace/tools/run \xff.sh", "#!/bin/sh"), time.Unix(1_700_000_000, 0)
	workspace := filepath.Join(old.data, "workspace")
	old.check(errors.Join(
		os.Chmod(script, 0o750),
		os.Chtimes(script, written, written),
		os.Mkdir(workspace+"/empty", 0o700),
		os.Symlink(
			"/etc",
			workspace+"/link",
		),
		syscall.Mkfifo(workspace+"/pipe", 0o600),
		os.Chmod(workspace+"/tools", 0o500),
	))
	path := filepath.Join(workspace, "crew.zip")
	for range 2 {
		must(old.BackUp(t.Context(), path, false))
	}
	fresh.write("workspace/later.txt", "Made since")
	fresh.restore(path)
	for _, h := range []*home{old, fresh} {
		defer os.Chmod(h.data+"/workspace/tools", 0o700) //nolint:errcheck // only so that the test can remove it
	}

	var names []string
	fresh.check(filepath.WalkDir(fresh.data+"/workspace", func(path string, entry fs.DirEntry, err error) error {
		names = append(names, must(entry.Info()).Mode().String()+" "+strings.TrimPrefix(path, fresh.data+"/"))
		return err
	}))
	want := []string{
		"drwx------ workspace", "drwx------ workspace/empty", "Lrwxrwxrwx workspace/link", "dr-x------ workspace/tools",
		"-rwxr-x--- workspace/tools/run \xff.sh",
	}
	if !slices.Equal(names, want) ||
		!must(os.Stat(fresh.data+"/workspace/tools/run \xff.sh")).ModTime().Equal(written) {
		t.Errorf("the workspace has %q, want %q with their times", names, want)
	}
	if aside := must(filepath.Glob(fresh.data + "/backups/before-restore-*/workspace/later.txt")); len(aside) != 1 {
		t.Error("what the restore replaced is gone")
	}
}

func TestASmallBackupLeavesThePresentWorkspaceAlone(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	report := h.write("workspace/report.txt", "Monday")
	path := filepath.Join(h.top, "small.zip")
	made := must(h.BackUp(t.Context(), path, true))
	h.write("workspace/report.txt", "Tuesday")
	h.restore(path)
	if string(must(os.ReadFile(report))) != "Tuesday" ||
		!strings.Contains(strings.Join(made.Lacks, " "), "Shared Workspace") {
		t.Errorf("the file was replaced, or the backup is said to lack only %q", made.Lacks)
	}
}

func TestABackupDoesNotReplaceTheDatabase(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	link := filepath.Join(h.top, "link")
	h.check(os.Symlink(h.data, link))
	for _, path := range []string{h.Path(), h.Path() + "-wal", filepath.Join(link, store.DatabaseName)} {
		if _, err := h.BackUp(t.Context(), path, false); err == nil {
			t.Fatal("a backup was written over", path)
		}
	}
	must(h.BackUp(t.Context(), h.Path()+".zip", false))
}

func TestAnArchiveCannotWriteOutsideTheDataFolder(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	honest := must(zip.OpenReader(h.backUp(false)))
	defer honest.Close()
	file := must(os.Create(filepath.Join(h.top, "odd.zip")))
	odd := zip.NewWriter(file)
	for _, entry := range honest.File {
		h.check(odd.Copy(entry))
	}
	link := &zip.FileHeader{Name: "workspace/out"}
	link.SetMode(fs.ModeSymlink)
	must(must(odd.CreateHeader(link)).Write([]byte(h.top)))
	for _, name := range []string{"workspace/out/planted", "workspace/../../../../../planted", "secrets.json"} {
		must(odd.Create(name))
	}
	h.check(errors.Join(odd.Close(), file.Close()))

	if _, err := h.Stage(
		t.Context(),
		file.Name(),
	); err == nil ||
		!strings.Contains(err.Error(), "could not be unpacked") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Lstat(filepath.Join(h.top, "planted")); err == nil {
		t.Error("a file was written outside")
	}
}

func TestWhateverMightRunTwiceIsHeld(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	message := must(
		h.Enqueue(store.Thread{Bot: h.bot.ID, Folder: h.top, NativeSession: "later"}, "Order it", nil, store.Place{}),
	)
	add := func(name string, in, every time.Duration) int64 {
		first := store.Time(time.Now().Add(in).UnixMilli())
		timing := store.Timing{At: first, Every: every}
		return must(h.AddSchedule(store.Schedule{Bot: h.bot.ID, Name: name, Timing: timing, Next: first}, nil))
	}
	invoice, rent, reminder := add(
		"Pay the invoice",
		-time.Hour,
		0,
	), add(
		"Pay the rent",
		-time.Hour,
		5*time.Hour,
	), add(
		"Remind me",
		time.Hour,
		0,
	)
	h.check(h.AddRuns(rent, must(h.Schedule(rent)).Next, store.Run{State: store.RunDue}))
	h.check(h.AddRuns(add("Was about to run", -time.Minute, 0), 0, store.Run{State: store.RunDue}))
	watcher := must(h.Schedule(add("Pay what is new", time.Hour, time.Hour)))
	watcher.Folder = h.top
	h.check(h.SaveSchedule(watcher))

	restored := h.restore(h.backUp(false))
	if restored.HeldMessages != 1 ||
		!slices.Equal(restored.PausedSchedules, []string{"Pay the invoice", "Was about to run", "Pay what is new"}) {
		t.Errorf("the restore reports %+v", restored)
	}
	if must(h.Schedule(invoice)).PausedBy == "" || must(h.Schedule(reminder)).PausedBy != "" ||
		must(h.Schedule(rent)).Next.Local().Before(time.Now()) || len(must(h.OpenRuns())) > 0 {
		t.Errorf("the Schedules are %+v", must(h.Schedules("")))
	}
	if thread := must(h.Thread(message.Thread)); !must(h.Message(message.ID)).Held || thread.NativeSession != "" {
		t.Errorf("the Message would run, or %+v would go on without a recap", thread)
	}
	if requests := must(h.Requests()); len(requests) != 1 || !strings.Contains(requests[0].Details, "Pay the invoice") {
		t.Errorf("the Inbox has %+v", requests)
	}
}

func TestARestoreTakesThePresentKeysAndListsThoseThatAreMissing(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	server := store.MCPServer{Name: "notes", Secrets: "old"}
	account := store.Account{Provider: "github", Place: "GitHub", Name: "work", Identity: "7", Secrets: "old"}
	link := store.SlackLink{Bot: h.bot.ID, Team: "T1", Secrets: "old"}
	password := store.Password{Name: "Shop", Bots: []string{h.bot.ID}}
	put := func(key string) {
		server.Secrets, account.Secrets, link.Secrets, password.Secrets = key, key, key, key
		h.check(h.PutPassword(&password))
		h.check(errors.Join(h.PutMCPServer(&server), h.PutAccount(&account, nil), h.PutSlackLink(link)))
	}
	put("old")
	path := h.backUp(false)
	put("new")
	h.check(secrets.Put(t.Context(), h.vault, "new", "key"))
	h.check(h.PutPassword(&store.Password{Name: "Later", Secrets: "new"}))

	signIns := h.restore(path).SignIns
	keys := []string{must(h.MCPServers())[0].Secrets, must(h.Accounts())[0].Secrets, must(h.SlackLink()).Secrets}
	keys = append(keys, must(h.Password("Shop")).Secrets, must(h.Password("Later")).Secrets)
	if len(signIns) > 0 || !slices.Equal(keys, slices.Repeat([]string{"new"}, 5)) {
		t.Errorf("on the same computer it has the keys %q, and asks for %q", keys, signIns)
	}

	elsewhere := newHome(t)
	signIns = elsewhere.restore(path).SignIns
	if !slices.Equal(signIns, []string{"the Plugin notes", "GitHub (work)", "Slack", "the password “Shop”"}) {
		t.Errorf("elsewhere it asks for %q", signIns)
	}
	if must(elsewhere.MCPCatalog(server.ID)).Problem == "" || !must(elsewhere.Accounts())[0].SignedOut {
		t.Error("the Plugin or the account looks ready")
	}
}

func TestADailyCopyIsKeptForSevenDaysAndCanBeRestored(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	attachment := must(h.SaveAttachment(h.bot.ID, "notes.txt", strings.NewReader("notes")))
	clock := alarmtest.NewClock(time.Date(2026, 6, 1, 8, 0, 0, 0, time.Local))
	daily := backup.StartDaily(&h.Reader, clock)
	for range 9 {
		testbed.Receive(t, clock.WasSet(), "the alarm")
		clock.Jump(clock.Alarm())
	}
	daily.Close()
	copies := store.DailyCopies(h.data)
	if len(copies) != 7 || copies[0].Day != "2026-06-03" || copies[6].Day != "2026-06-09" {
		t.Fatalf("the copies are %+v", copies)
	}

	must(h.CreateBot(store.Bot{Name: "Cy"}))
	h.restore(copies[6].Path)
	if bots := must(h.BotSummaries()); len(bots) != 1 || bots[0].Name != "Ada" {
		t.Errorf("the Bots are %+v", bots)
	}
	must(os.Stat(attachment.Path))
}
