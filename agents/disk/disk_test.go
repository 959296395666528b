package disk_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"omacrew/agents/disk"
	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func TestClearingTheFilesFromPluginsKeepsTheFolderOfEachBot(t *testing.T) {
	state := t.TempDir()
	all := filepath.Join(state, "plugin-files")
	ofAda := filepath.Join(all, "bot_ada")
	err := errors.Join(
		os.MkdirAll(ofAda, 0o700),
		os.WriteFile(filepath.Join(ofAda, "chart.svg"), nil, 0o600),
		os.WriteFile(filepath.Join(all, "loose.svg"), nil, 0o600),
		disk.New(disk.Config{State: state}).Clear("plugin-files"),
	)
	if err != nil {
		t.Fatal(err)
	}
	beside, _ := os.ReadDir(all)
	inside, err := os.ReadDir(ofAda)
	if err != nil || len(inside) != 0 || len(beside) != 1 {
		t.Errorf("it left %v, and %v in the folder (%v)", beside, inside, err)
	}
}
