package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// filledDatabase returns the path of a closed database of a few hundred pages.
func filledDatabase(t *testing.T) string {
	t.Helper()
	s := open(t, t.TempDir())
	user := startTurn(s, "Ada", "hello")
	for range 200 {
		must(s.AddNotice(user.Thread, 0, Notice{Text: strings.Repeat("words ", 500)}))
	}
	succeed(t, s.Close())
	return s.Path()
}

func runSQL(t *testing.T, path, statement string) {
	t.Helper()
	db := must(connect(path, "mode=rwc"))
	must(db.Exec(statement))
	succeed(t, db.Close())
}

// refusal returns the error of opening the database, having checked that the attempt changed nothing.
func refusal(t *testing.T, path string) error {
	t.Helper()
	contents := func() map[string]string {
		files := map[string]string{}
		for _, file := range must(filepath.Glob(path + "*")) {
			files[file] = string(must(os.ReadFile(file)))
		}
		return files
	}
	before := contents()
	s, err := Open(filepath.Dir(path))
	if err == nil {
		s.Close()
		t.Fatal("the database was opened")
	}
	if !cmp.Equal(before, contents()) {
		t.Error("the files changed")
	}
	if !strings.Contains(err.Error(), path) {
		t.Errorf("the error does not say where the database is: %v", err)
	}
	return err
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	path := filledDatabase(t)
	runSQL(t, path, `INSERT INTO migrations (version_id, is_applied) VALUES (9999, 1)`)
	var newer *NewerError
	if err := refusal(t, path); !errors.As(err, &newer) || newer.Found != 9999 {
		t.Errorf("Open() = %v", err)
	}
}

func TestDamagedDatabaseIsRefusedUntouched(t *testing.T) {
	for name, damage := range map[string]func(t *testing.T, path string){
		"not a database": func(t *testing.T, path string) {
			succeed(t, os.WriteFile(path, []byte("a shopping list"), 0o600))
		},
		"cut short": func(t *testing.T, path string) { succeed(t, os.Truncate(path, fileSize(path)/2)) },
		"pages overwritten": func(t *testing.T, path string) {
			content := must(os.ReadFile(path))
			copy(content[len(content)/2:], bytes.Repeat([]byte{0xAA}, 20000))
			succeed(t, os.WriteFile(path, content, 0o600))
		},
		"only a journal": func(t *testing.T, path string) {
			succeed(t, errors.Join(os.Truncate(path, 0), os.WriteFile(path+"-wal", []byte("frames"), 0o600)))
		},
		"another program's": func(t *testing.T, path string) {
			succeed(t, os.Remove(path))
			runSQL(t, path, `CREATE TABLE recipes (name)`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := filledDatabase(t)
			damage(t, path)
			var damaged *DamagedError
			if err := refusal(t, path); !errors.As(err, &damaged) {
				t.Errorf("Open() = %v", err)
			}
		})
	}
}
