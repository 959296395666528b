package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestABackupDoesNotReplaceTheDatabase(t *testing.T) {
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	s := open(t, dir)
	succeed(t, os.Symlink(dir, link))
	for _, path := range []string{s.Path(), s.Path() + "-wal", filepath.Join(link, databaseName)} {
		if s.Backup(path) == nil {
			t.Fatal("a backup was written over", path)
		}
	}
	succeed(t, s.Backup(s.Path()+".zip"))
}
