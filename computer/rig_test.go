package computer_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/computertest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// rig is a Bot Computer that must leave no process behind when its test ends.
type rig struct {
	*computer.Computer
	config  computer.Config
	changes chan string
}

func newRig(t *testing.T, adjust ...func(*computer.Config)) *rig {
	t.Helper()
	testbed.Require(t, "sway", "dbus-daemon", "wayvnc", "chromium", "foot")
	dir := testbed.Dir(t)
	r := &rig{changes: make(chan string, 100)}
	r.config = computer.Config{
		RuntimeDir: filepath.Join(dir, "run"),
		ProfileDir: filepath.Join(dir, "the profile"),
		Workspace:  filepath.Join(dir, "work"),
		Path:       os.Getenv("PATH"),
		Changed:    func(bot string) { r.changes <- bot },
	}
	for _, f := range adjust {
		f(&r.config)
	}
	r.Computer = computer.New(r.config)
	t.Cleanup(func() {
		r.Close()
		if left := testbed.Processes(); len(left) > 0 {
			t.Errorf("left running after Close: %v", left)
		}
	})
	return r
}

// bounded is for calls that a fault could make wait for ever.
func bounded(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), testbed.Patience)
	t.Cleanup(cancel)
	return ctx
}

func (r *rig) act(t *testing.T, bot string, actions ...computer.Action) (computertest.Picture, string) {
	t.Helper()
	result, err := r.Act(bounded(t), bot, actions)
	if err != nil {
		t.Fatalf("%s: %v", bot, err)
	}
	return computertest.Decode(t, result.PNG), result.Text
}

// awaitLook looks at a Screen until it is as wanted. Each look waits for the Screen to settle.
func (r *rig) awaitLook(t *testing.T, bot string, wanted func(computertest.Picture, string) bool) (text string) {
	t.Helper()
	for ctx := bounded(t); ; {
		picture, text := r.act(t, bot, screenshot)
		if wanted(picture, text) {
			return text
		}
		if ctx.Err() != nil {
			t.Fatalf("gave up on the Screen of %s, whose middle is %s: %s", bot, picture.Colour(960, 540), text)
		}
	}
}

func (r *rig) awaitColour(t *testing.T, bot, colour string) (text string) {
	t.Helper()
	return r.awaitLook(t, bot, func(p computertest.Picture, _ string) bool { return p.Colour(960, 540) == colour })
}

func (r *rig) expectChange(t *testing.T, bot string, hasScreen bool) {
	t.Helper()
	if got := testbed.Receive(t, r.changes, "a change of Screen"); got != bot || r.HasScreen(bot) != hasScreen {
		t.Fatalf("told of %s, want %s, whose HasScreen is %v", got, bot, r.HasScreen(bot))
	}
}

// shell runs a script on a Screen.
func (r *rig) shell(t *testing.T, bot, script string) (status int, stdout, stderr string) {
	t.Helper()
	var files [2]*os.File
	for i := range files {
		var err error
		if files[i], err = os.CreateTemp(t.TempDir(), ""); err != nil {
			t.Fatal(err)
		}
		defer files[i].Close()
	}
	status, err := r.Exec(bounded(t), bot, []string{"sh", "-c", script}, files[0], files[1])
	if err != nil {
		t.Fatal(err)
	}
	out, _ := os.ReadFile(files[0].Name())
	diagnostics, _ := os.ReadFile(files[1].Name())
	return status, string(out), string(diagnostics)
}

// fifo returns a named pipe, and what is written to it until the writer closes it.
func fifo(t *testing.T) (path string, written <-chan string) {
	t.Helper()
	path = filepath.Join(testbed.Dir(t), "fifo")
	if err := unix.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	content := make(chan string, 1)
	go func() {
		if f, err := os.Open(path); err == nil {
			data, _ := io.ReadAll(f)
			f.Close()
			content <- string(data)
		}
	}()
	t.Cleanup(func() {
		if f, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			f.Close() // frees a reader that never had a writer
		}
	})
	return path, content
}

// pids lists the processes whose command line has a program of this name, and all the words given.
func pids(program string, words ...string) (found []int) {
next:
	for pid, line := range testbed.Processes() {
		if name, _, _ := strings.Cut(line, " "); filepath.Base(name) != program {
			continue
		}
		for _, word := range words {
			if !strings.Contains(line, word) {
				continue next
			}
		}
		found = append(found, pid)
	}
	return found
}

func onlyPid(t *testing.T, program string, words ...string) int {
	t.Helper()
	found := pids(program, words...)
	if len(found) != 1 {
		t.Fatalf("want one %s %v among %v", program, words, testbed.Processes())
	}
	return found[0]
}

func kill(t *testing.T, pid int) {
	t.Helper()
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

var screenshot = computer.Action{Action: "screenshot"}

func click(x, y int) computer.Action       { return computer.Action{Action: "click", X: &x, Y: &y} }
func typeText(text string) computer.Action { return computer.Action{Action: "type", Text: text} }
func key(chord string) computer.Action     { return computer.Action{Action: "key", Key: chord} }
func openURL(url string) computer.Action   { return computer.Action{Action: "open_url", URL: url} }

func openApp(app string, args ...string) computer.Action {
	return computer.Action{Action: "open_app", App: app, Args: args}
}

// terminal is a foot whose background is set by the script's own output, which no version of foot spells differently.
func terminal(colour, script string) []string {
	return []string{"foot", "--title=" + colour, "sh", "-c", `printf '\033]11;#` + colour + `\007'; ` + script}
}

func openTerminal(colour, script string) computer.Action {
	return openApp("foot", terminal(colour, script)[1:]...)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}
