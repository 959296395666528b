package eca

import (
	"path/filepath"
	"testing"

	"omacrew/agents"
)

func TestTheCopyOfEmacsIsFoundLast(t *testing.T) {
	a, home := newAgent(t)
	if status := a.Probe(t.Context(), nil); status.Readiness != agents.NotInstalled {
		t.Errorf("the status is %+v", status)
	}
	for _, place := range []string{".config/emacs/eca/eca", ".emacs.d/eca/eca", "bin/eca"} {
		path := write(t, filepath.Join(home, place), "#!/bin/sh\necho Another program")
		if status := a.Probe(t.Context(), nil); status.Program != path || status.Readiness != agents.Broken {
			t.Errorf("with %s, the status is %+v", place, status)
		}
	}
}
