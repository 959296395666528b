package backup_test

import (
	"os"
	"path/filepath"
	"testing"

	"omacrew/agents/backup"
	"omacrew/agents/plugins/secrets"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/store/bus"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// home is a person's home with an open store and one Bot.
type home struct {
	*store.Store
	*backup.Service
	t         *testing.T
	top, data string
	vault     *secrets.Vault
	bot       store.Bot
}

func newHome(t *testing.T) *home {
	h := &home{t: t, top: testbed.Dir(t)}
	h.data = filepath.Join(h.top, ".local", "share", "omacrew")
	h.Store, h.vault = must(store.Open(h.data)), secrets.New(filepath.Join(h.data, "secrets.json"))
	t.Cleanup(func() { h.check(h.Close()) })
	h.Service = backup.New(backup.Config{DataDir: h.data, Home: h.top, Vault: h.vault, Bus: &bus.Bus{}})
	h.bot = must(h.CreateBot(store.Bot{Name: "Ada"}))
	return h
}

func (h *home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// write writes a file in the data folder.
func (h *home) write(name, content string) string {
	path := filepath.Join(h.data, name)
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (h *home) backUp(small bool) string {
	path := filepath.Join(testbed.Dir(h.t), "crew.zip")
	must(h.BackUp(h.t.Context(), path, small))
	return path
}

func (h *home) restore(path string) backup.Restored {
	restored := must(h.Stage(h.t.Context(), path))
	h.check(h.Close())
	h.Store = must(store.Open(h.data))
	return restored
}
