package store

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"testing"

	"github.com/fsnotify/fsnotify"
)

const openVariable = "OMACREW_TEST_OPEN"

// openAndKill has another process open a data folder, and kills it at that many changes there. It reports whether
// the kill came in time.
func openAndKill(t *testing.T, dir string, changes int) (killed bool) {
	watcher := must(fsnotify.NewWatcher())
	defer watcher.Close()
	succeed(t, watcher.Add(dir))
	opener := osexec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	opener.Env = append(os.Environ(), openVariable+"="+dir)
	succeed(t, opener.Start())
	ended := make(chan error, 1)
	go func() { ended <- opener.Wait() }()
	for ; changes > 0; changes-- {
		select {
		case <-watcher.Events:
		case err := <-ended:
			succeed(t, err)
			return false
		}
	}
	_ = opener.Process.Kill() // it may just have ended
	return <-ended != nil
}

// killEverywhere kills the opening of folders that prepare fills, ever later, until it is let finish.
func killEverywhere(t *testing.T, prepare func(dir string), check func(dir string)) {
	if dir := os.Getenv(openVariable); dir != "" {
		must(Open(dir)).Close()
		os.Exit(0)
	}
	kills := 0
	for changes, killed := 1, true; killed || kills == 0 && changes < 100; changes += 1 + changes/2 {
		dir := t.TempDir()
		prepare(dir)
		killed = openAndKill(t, dir, changes)
		if killed {
			kills++
		}
		check(dir)
	}
	t.Log(kills, "kills")
	if kills == 0 {
		t.Error("no kill came in time")
	}
}

func writeFirstFormat(t *testing.T, dir string) {
	db := must(connect(filepath.Join(dir, DatabaseName), "_journal_mode=WAL&_foreign_keys=on"))
	must(must(migrations(db)).UpTo(t.Context(), 1))
	must(db.Exec(firstFormatRows))
	succeed(t, db.Close())
}

func expectFirstFormatRows(t *testing.T, s *Store) {
	t.Helper()
	var verdict string
	succeed(t, s.reads.QueryRow(`PRAGMA integrity_check`).Scan(&verdict))
	if entries, queue, err := s.Transcript("thr_a"); verdict != "ok" || len(entries) != 2 || len(queue) != 1 {
		t.Fatalf("%s; the Thread has %+v and %+v (%v)", verdict, entries, queue, err)
	}
}

func TestAKillDuringAMigrationLosesNothing(t *testing.T) {
	killEverywhere(t, func(dir string) { writeFirstFormat(t, dir) }, func(dir string) {
		expectFirstFormatRows(t, open(t, dir))
		if format, err := inspect(filepath.Join(dir, CopiesName, "format-1.db")); format != 1 {
			t.Errorf("the copy from before has the format %d (%v)", format, err)
		}
	})
}

func TestAKillDuringARestoreLosesNothing(t *testing.T) {
	killEverywhere(t, func(dir string) {
		writeFirstFormat(t, dir)
		s := must(Open(dir))
		scratch := must(NewScratch(dir))
		staged := Reader{dir: scratch}
		succeed(t, os.MkdirAll(staged.attachmentDir("bot_a"), 0o700))
		succeed(t, os.WriteFile(filepath.Join(staged.attachmentDir("bot_a"), "map.txt"), []byte("map"), 0o600))
		succeed(t, CopyDatabase(s.Path(), staged.Path()))
		succeed(t, s.DeleteBot("bot_a"))
		must(s.CreateBot(Bot{Name: "Later"}))
		succeed(t, s.Close())
		succeed(t, Stage(scratch, dir))
	}, func(dir string) {
		s := open(t, dir)
		expectFirstFormatRows(t, s)
		must(os.ReadFile(filepath.Join(s.attachmentDir("bot_a"), "map.txt")))
		replaced := must(filepath.Glob(filepath.Join(dir, CopiesName, "before-restore-*")))
		if _, err := open(t, replaced[0]).Bot("Later"); err != nil || len(replaced) != 1 {
			t.Errorf("what was replaced is in %q (%v)", replaced, err)
		}
	})
}
