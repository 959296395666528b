package dictation

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// standIn accepts only the command lines that Voxtype documents, and logs those that act on the recorder.
const standIn = `#!/bin/sh
cd "$(dirname "$0")"
case "$*" in
"record stop --help") echo "Options: ${OPTIONS---wait --json}" ;;
"status --format json") echo "{\"text\":\"\",\"class\":\"${CLASS-idle}\"}" ;;
"record start --file=/"*" --no-auto-submit --no-smart-auto-submit")
	echo start >>log; printf %s "${3#--file=}" >file; eval "$ON_START" ;;
"record stop --wait --json --wait-file $(cat file)") echo stop >>log; eval "$ON_STOP" ;;
"record cancel") echo cancel >>log ;;
*) echo "unexpected arguments: $*" >&2; exit 2 ;;
esac
`

type rig struct {
	*testing.T
	bin, scratch string
}

func newRig(t *testing.T) rig {
	r := rig{t, t.TempDir(), filepath.Join(t.TempDir(), "not made yet")}
	r.must(os.WriteFile(filepath.Join(r.bin, "voxtype"), []byte(standIn), 0o755))
	t.Setenv("PATH", r.bin+":"+os.Getenv("PATH"))
	return r
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) start() *Recording {
	r.Helper()
	recording, err := Start(r.Context(), r.scratch)
	r.must(err)
	return recording
}

// expectEnd checks what the recorder was told, and that no file or process is left.
func (r rig) expectEnd(commands string) {
	r.Helper()
	log, _ := os.ReadFile(filepath.Join(r.bin, "log"))
	if got := strings.Join(strings.Fields(string(log)), " "); got != commands {
		r.Errorf("the recorder was told %q, want %q", got, commands)
	}
	if files, _ := os.ReadDir(r.scratch); len(files) > 0 || len(testbed.Processes()) > 0 {
		r.Errorf("left %v and %v", files, testbed.Processes())
	}
}

func TestWithoutVoxtype(t *testing.T) {
	r := newRig(t)
	if !Available() {
		t.Error("Voxtype is on PATH but not available")
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := Start(t.Context(), r.scratch); Available() || !strings.Contains(fmt.Sprint(err), "not installed") {
		t.Errorf("available: %t, error: %v", Available(), err)
	}
}

func TestStartSaysWhyItCannot(t *testing.T) {
	for _, c := range []struct{ variable, value, want, commands string }{
		{"CLASS", "stopped", "not running", ""},
		{"CLASS", "recording", "already recording", ""},
		{"CLASS", "streaming", "already recording", ""},
		{"CLASS", "transcribing", "still transcribing", ""},
		{"OPTIONS", "--type --paste", "1.0 or later", ""},
		{"ON_START", "echo no microphone >&2; exit 1", "no microphone", "start cancel"},
	} {
		t.Run(c.want, func(t *testing.T) {
			r := newRig(t)
			t.Setenv(c.variable, c.value)
			if _, err := Start(t.Context(), r.scratch); !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v", err)
			}
			r.expectEnd(c.commands)
		})
	}
}

func TestFinish(t *testing.T) {
	for name, c := range map[string]struct{ onStop, text, failure string }{
		"speech":  {onStop: `echo x >"$6"; echo INFO done; echo '{"status":"ok",'; echo '"text":" Grüße, 世界 ","chars":11}'`, text: "Grüße, 世界"},
		"silence": {onStop: `echo '{"status":"empty","text":"","message":null}'; exit 3`},
		"error":   {onStop: `echo '{"status":"error","message":"model missing"}'; exit 1`, failure: "model missing"},
		"timeout": {onStop: `echo '{"status":"timeout"}'; exit 4`, failure: "too long"},
		"crash":   {onStop: `echo panicked >&2; exit 101`, failure: "panicked"},
		"no JSON": {onStop: `echo stopped`, failure: `unexpected reply "stopped"`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			t.Setenv("ON_STOP", c.onStop)
			recording := r.start()
			text, err := recording.Finish(t.Context())
			if text != c.text || (err != nil) != (c.failure != "") || !strings.Contains(fmt.Sprint(err), c.failure) {
				t.Errorf("got %q, %v", text, err)
			}
			recording.Cancel()
			if c.failure == "" {
				r.expectEnd("start stop")
			} else {
				r.expectEnd("start stop cancel")
			}
		})
	}
}

func TestARecordingThatReachedItsTimeLimitLeavesTheRecorderAlone(t *testing.T) {
	r := newRig(t)
	t.Setenv("ON_START", `echo a long speech >"$(cat file)"`)
	if text, err := r.start().Finish(t.Context()); text != "a long speech" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
	r.start().Cancel()
	r.expectEnd("start start")
}

func TestCancelWhileRecording(t *testing.T) {
	r := newRig(t)
	recording := r.start()
	recording.Cancel()
	recording.Cancel()
	if _, err := recording.Finish(t.Context()); !errors.Is(err, context.Canceled) {
		t.Errorf("Finish gave %v", err)
	}
	r.expectEnd("start cancel")
}

func TestAPendingFinishCanBeEnded(t *testing.T) {
	for name, end := range map[string]func(*Recording, context.CancelFunc){
		"by Cancel":      func(recording *Recording, _ context.CancelFunc) { recording.Cancel() },
		"by its context": func(_ *Recording, cancel context.CancelFunc) { cancel() },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			fifo := filepath.Join(r.bin, "waiting")
			r.must(syscall.Mkfifo(fifo, 0o600))
			t.Setenv("ON_STOP", ": >waiting; exec sleep infinity")
			recording := r.start()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			waiting, finished := make(chan error, 1), make(chan error, 1)
			go func() {
				_, err := os.ReadFile(fifo)
				waiting <- err
			}()
			go func() {
				_, err := recording.Finish(ctx)
				finished <- err
			}()
			r.must(testbed.Receive(t, waiting, "the wait to begin"))
			end(recording, cancel)
			if err := testbed.Receive(t, finished, "Finish to return"); !errors.Is(err, context.Canceled) {
				t.Errorf("Finish gave %v", err)
			}
			r.expectEnd("start stop cancel")
		})
	}
}
