package eca

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents"
)

// publish serves a release of a script, with its checksum file.
func publish(t *testing.T, script string) release {
	t.Helper()
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	file, err := files.Create("eca")
	must(t, err)
	fmt.Fprint(file, "#!/bin/sh\n"+script)
	must(t, files.Close())
	dir, digest := t.TempDir(), fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))
	write(t, filepath.Join(dir, "eca.zip"), archive.String())
	write(t, filepath.Join(dir, "eca.zip.sha256"), digest+"\n")
	write(t, filepath.Join(dir, "damaged.zip"), archive.String()+"!")
	write(t, filepath.Join(dir, "damaged.zip.sha256"), digest+"\n")
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return release{server.URL + "/eca.zip", digest}
}

func TestInstall(t *testing.T) {
	a, _ := newAgent(t)
	expectVersion := func(want string) {
		t.Helper()
		if got, err := a.versionOf(t.Context(), a.find()); got != want {
			t.Fatalf("the installed version is %q (%v), want %q", got, err, want)
		}
	}
	var done float64
	a.release = publish(t, "echo eca 1")
	must(t, a.Install(t.Context(), func(now float64) { done = now }))
	expectVersion("1")
	if done != 1 {
		t.Errorf("the progress ended at %v", done)
	}
	a.release = release{url: publish(t, "echo eca 2").url}
	must(t, a.Install(t.Context(), func(float64) {}))
	expectVersion("2")

	next := publish(t, "echo eca 3")
	for _, c := range []struct {
		release
		problem string
	}{
		{release{next.url, strings.Repeat("0", 64)}, "checksum"},
		{release{url: strings.Replace(next.url, "eca.zip", "damaged.zip", 1)}, "checksum"},
		{release{next.url + "s", next.sha256}, "could not be downloaded"},
		{publish(t, "exit 1"), "does not run"},
		{release{}, "no release"},
	} {
		a.release = c.release
		if err := a.Install(t.Context(), func(float64) {}); err == nil || !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%+v gives %v", c, err)
		}
		expectVersion("2")
	}
}

func TestAnOversizedDownloadIsRefused(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		piece := make([]byte, 1<<20)
		for range 1024 { // an endless one could fill the disk
			if _, err := w.Write(piece); err != nil {
				return
			}
		}
		t.Error("it was read to its end")
	}))
	defer server.Close()
	a, _ := newAgent(t)
	a.release = release{server.URL, strings.Repeat("0", 64)}
	failure, _ := errors.AsType[*agents.Failure](a.Install(t.Context(), func(float64) {}))
	if failure == nil || !strings.Contains(failure.Details, "larger than 512 MiB") {
		t.Errorf("got %#v", failure)
	}
}

func TestOnlyOurOwnCopyHasAVersionToUpdateFrom(t *testing.T) {
	a, home := newAgent(t)
	a.release = publish(t, "echo eca 0.1.0")
	must(t, a.Install(t.Context(), func(float64) {}))
	probed := a.Probe(t.Context(), nil)
	installed, pinned := a.Versions(probed)
	if installed != "0.1.0" || !strings.Contains(releases["amd64"].url, "/"+pinned+"/") {
		t.Errorf("the versions are %q and %q", installed, pinned)
	}

	probed.Program = filepath.Join(home, "bin", "eca")
	installed, _ = a.Versions(probed)
	if installed != "" {
		t.Errorf("the person's copy counts as ours, in the version %q", installed)
	}
}
