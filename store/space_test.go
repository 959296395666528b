package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDeletedTextLeavesTheFiles(t *testing.T) {
	const secret = "zebrafinch"
	// The first format's own rows are as a release left them: deleted, but still in the file.
	s := openReleased(
		t,
		`INSERT INTO chunks (entry, text) VALUES (1, '`+strings.Repeat(secret, 2000)+`'); DELETE FROM chunks`,
	)
	message := must(s.Enqueue(Thread{Bot: "bot_a", Title: secret}, "Remember "+secret, nil, Place{}))
	turn := must(s.Deliver(message.ID, 0)).Turn
	for range 20 {
		entry := must(s.OpenEntry(Entry{Thread: message.Thread, Turn: turn, Kind: TextEntry, Text: secret}))
		succeed(t, s.AppendText(entry, strings.Repeat(" "+secret, 5000)))
		succeed(t, s.CloseEntry(entry))
	}
	succeed(t, s.emptyJournal())
	before := fileSize(s.Path())

	succeed(t, s.DeleteThread(message.Thread))
	succeed(t, s.Scrub())
	for _, path := range must(filepath.Glob(s.Path() + "*")) {
		// An index leaves out the start that a word shares with the one before it.
		if bytes.Contains(must(os.ReadFile(path)), []byte(secret[3:])) {
			t.Errorf("%s still holds it", filepath.Base(path))
		}
	}
	if after := fileSize(s.Path()); after > before-1<<20 {
		t.Errorf("the file has gone from %d to %d bytes", before, after)
	}
	if hits := must(s.Search("tromsø", 10)); len(hits) != 1 {
		t.Errorf("another Thread is found as %+v", hits)
	}
	succeed(t, s.Check())
}

func TestAnEmptyDatabaseBesideOtherFilesIsRefused(t *testing.T) {
	dir := t.TempDir()
	succeed(t, os.WriteFile(filepath.Join(dir, DatabaseName), nil, 0o600))
	s := must(Open(dir)) // as after a first start that was cut short
	must(s.SaveAttachment("bot_a", "notes.txt", strings.NewReader("notes")))
	succeed(t, errors.Join(s.KeepDailyCopy("2026-06-01"), s.KeepDailyCopy("2026-06-02"), s.Close()))

	succeed(t, os.Truncate(s.Path(), 0))
	_, err := Open(dir)
	way := "omacrewctl restore " + filepath.Join(dir, CopiesName, "daily-2026-06-02.db")
	if _, damaged := errors.AsType[*DamagedError](err); !damaged || !strings.Contains(err.Error(), way) {
		t.Errorf("got %v, want it refused with %q", err, way)
	}
	succeed(t, os.Remove(s.Path()))
	open(t, dir)
}
