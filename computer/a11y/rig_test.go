package a11y_test

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/a11y"
	"omacrew/computer/outline"
	"omacrew/computer/process"
	"omacrew/computer/sway"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// rig is a headless Sway with no input devices, and its buses.
type rig struct {
	t       *testing.T
	env     []string
	sway    *sway.Client
	session *process.Process
	address string
	bus     *a11y.Bus
	numbers outline.Numbers
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T) *rig {
	t.Helper()
	testbed.Require(t, "sway", "dbus-daemon", "zenity", "foot")
	testbed.Heavy(t)
	dir := testbed.Dir(t)
	address, socket, config := "unix:path="+dir+"/bus", dir+"/sway", dir+"/sway.conf"
	r := &rig{t: t, address: address, env: append([]string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + dir,
		"XDG_RUNTIME_DIR=" + dir,
		"LANG=C.UTF-8",
		"SHELL=/bin/sh",
		"DBUS_SESSION_BUS_ADDRESS=disabled:",
		"GSETTINGS_BACKEND=memory",
		"GSK_RENDERER=cairo",
		"GDK_DISABLE=gl,vulkan",
	}, a11y.Environment(address)...)}
	check(t, os.WriteFile(config, []byte("swaybg_command -\nxwayland disable\nworkspace_layout tabbed\n"+
		"output * mode 800x900\nexec echo $WAYLAND_DISPLAY\n"), 0o600))
	compositor := r.open(
		[]string{"sway", "--unsupported-gpu", "--config", config},
		"SWAYSOCK="+socket,
		"WLR_BACKENDS=headless",
		"WLR_RENDERER=pixman",
		"WLR_HEADLESS_OUTPUTS=1",
		"WLR_LIBINPUT_NO_DEVICES=1",
	)
	r.env = append(r.env, "WAYLAND_DISPLAY="+compositor.line())
	check(t, os.WriteFile(dir+"/bus.conf", a11y.BusConfig, 0o600))
	session := r.open([]string{
		"dbus-daemon",
		"--config-file=" + dir + "/bus.conf",
		"--nofork",
		"--nosyslog",
		"--address=" + address,
		"--print-address",
	})
	session.line()
	r.session = session.Process

	var err error
	r.sway, err = sway.Dial(socket)
	check(t, err)
	t.Cleanup(func() { r.sway.Close() })
	r.bus, err = a11y.Dial(t.Context(), address)
	check(t, err)
	t.Cleanup(r.bus.Close)
	return r
}

// program is a running child and what it prints.
type program struct {
	*process.Process
	t      *testing.T
	stdout *bufio.Reader
}

func (r *rig) open(args []string, env ...string) program {
	r.t.Helper()
	reader, writer, err := os.Pipe()
	check(r.t, err)
	defer writer.Close()
	child, err := process.Start(process.Spec{Args: args, Env: slices.Concat(r.env, env), Stdout: writer})
	check(r.t, err)
	r.t.Cleanup(func() {
		child.Stop()
		reader.Close()
		if r.t.Failed() {
			r.t.Logf("%s said: %.1000s", args[0], child.Output())
		}
	})
	return program{child, r.t, bufio.NewReader(reader)}
}

func (p program) line() string {
	p.t.Helper()
	lines := make(chan string, 1)
	go func() {
		line, _ := p.stdout.ReadString('\n') // what came before the end is all that there is
		lines <- strings.TrimSpace(line)
	}()
	return testbed.Receive(p.t, lines, "a line of output")
}

func compiled(name, flags string) func(*testing.T) string {
	path := filepath.Join(os.TempDir(), name)
	build := sync.OnceValues(func() ([]byte, error) {
		return exec.Command("sh", "-c", `${CC:-cc} "testdata/$0.c" -o "$1" `+flags, name, path).CombinedOutput()
	})
	return func(t *testing.T) string {
		t.Helper()
		if output, err := build(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return path
	}
}

var (
	gtk4Form  = compiled("form", `$(${PKG_CONFIG:-pkg-config} --cflags --libs gtk4) $CGO_LDFLAGS`)
	gtk3Modal = compiled("modal", "-l:libgtk-3.so.0 -l:libgobject-2.0.so.0")
)

// bot owns the windows that its owns function picks.
type bot struct {
	*a11y.Driver
	t       *testing.T
	sway    *sway.Client
	owns    func(sway.Window) bool
	settled int
	// listed, if set, is called whenever the Driver asks for the windows.
	listed func()
}

func (r *rig) newBot() *bot {
	b := &bot{t: r.t, sway: r.sway, owns: func(sway.Window) bool { return true }}
	b.Driver = a11y.NewDriver(r.bus, b, &r.numbers)
	return b
}

func (b *bot) Windows() (owned []a11y.Window, err error) {
	if b.listed != nil {
		b.listed()
	}
	windows, err := b.sway.Windows()
	for _, window := range windows {
		if b.owns(window) {
			owned = append(owned, a11y.Window{Pid: window.Pid, Title: window.Title})
		}
	}
	return owned, err
}

func (b *bot) Settle(context.Context) { b.settled++ }

func (b *bot) run(actions ...a11y.Action) string {
	b.t.Helper()
	answer, err := b.Run(b.t.Context(), actions)
	if err != nil {
		b.t.Fatalf("%v\n%s", err, answer)
	}
	return answer
}

// await waits for a text, and returns the whole outline.
func (b *bot) await(text string) string {
	b.t.Helper()
	return b.run(a11y.Action{Action: "wait", Text: text, Seconds: 30}, a11y.Action{Action: "outline"})
}

func (b *bot) refuses(action a11y.Action, reason string) {
	b.t.Helper()
	answer, err := b.Run(b.t.Context(), []a11y.Action{action})
	if err == nil || !strings.Contains(err.Error(), reason) || answer == "" {
		b.t.Errorf("%+v gave %v, want %q and an answer; the answer is\n%s", action, err, reason, answer)
	}
}

func (b *bot) findsStale(ref string) {
	b.t.Helper()
	if _, err := b.Run(b.t.Context(), []a11y.Action{click(ref)}); !errors.As(err, new(*outline.StaleError)) {
		b.t.Errorf("a click on %s gave %v, want it refused as stale", ref, err)
	}
}

// ref finds the reference on the first line that goes on with these words.
func (b *bot) ref(whole, words string) string {
	b.t.Helper()
	found := regexp.MustCompile(`\[(e\d+)\] ` + regexp.QuoteMeta(words)).FindStringSubmatch(whole)
	if found == nil {
		b.t.Fatalf("no %s in\n%s", words, whole)
	}
	return found[1]
}

func click(ref string) a11y.Action { return a11y.Action{Action: "click", Ref: ref} }

func fill(ref, text string) a11y.Action { return a11y.Action{Action: "fill", Ref: ref, Text: text} }

func choose(ref string, values ...string) a11y.Action {
	return a11y.Action{Action: "select", Ref: ref, Values: values}
}

func has(t *testing.T, answer string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(answer, part) {
			t.Errorf("no %s in\n%.3000s", part, answer)
		}
	}
}

func lacks(t *testing.T, answer string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(answer, part) {
			t.Errorf("%s is in\n%.3000s", part, answer)
		}
	}
}
