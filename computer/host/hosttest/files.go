package hosttest

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// WriteFile makes a file and the folders above it.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	write(t, path, content, 0o600)
}

// WriteProgram makes a shell script and the folders above it.
func WriteProgram(t testing.TB, path, script string) {
	t.Helper()
	// A child forked meanwhile would hold the file open for writing, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	write(t, path, "#!/bin/sh\n"+script+"\n", 0o700)
}

func write(t testing.TB, path, content string, mode os.FileMode) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(content), mode)
	}
	if err != nil {
		t.Fatal(err)
	}
}
