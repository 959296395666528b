package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/ui/uitest"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == fileManagerMode {
		beAFileManager(os.Args[2:])
		return
	}
	testbed.Main(m)
}

const wideWidth, wideHeight = 1440, 860

// rig is the built app on a desktop of its own, with a scripted model for it.
type rig struct {
	*uitest.Desktop
	t     *testing.T
	model *agenttest.Model
	paths client.Paths
	width int
	// bin comes first on the app's PATH.
	bin string
	// env is added to the desktop's environment when the app starts.
	env    []string
	app    *exec.Cmd
	output bytes.Buffer
	// endpointSet saves a probe of Pi for each further Bot.
	endpointSet sync.Once
}

func newRig(t *testing.T) *rig {
	t.Helper()
	testbed.Require(t, "pi")
	testbed.Build(t, "cmd/omacrewctl")
	testbed.Heavy(t)
	home := testbed.Dir(t)
	r := &rig{
		Desktop: uitest.NewDesktop(t, wideWidth, wideHeight),
		t:       t,
		model:   agenttest.NewModel(),
		paths: client.Paths{
			Data:    filepath.Join(home, "data"),
			State:   filepath.Join(home, "state"),
			Runtime: filepath.Join(home, "run"),
		},
		width: wideWidth,
		bin:   testbed.Dir(t),
	}
	r.env = []string{"OMACREW_HOME=" + home, "PI_OFFLINE=1", "PATH=" + r.bin + ":" + os.Getenv("PATH")}
	if os.Getenv("OMACREW_TEST_DARK") != "" {
		r.env = append(r.env, "ADW_DEBUG_COLOR_SCHEME=prefer-dark")
	}
	if inPalettes() {
		r.switchTheme("tokyo-night", tokyoNight)
	}
	t.Cleanup(r.model.Close)
	t.Cleanup(r.quit)
	return r
}

// startWithBot starts the app with a working Pi and a Bot named Ada, and waits for its composer.
func startWithBot(t *testing.T) *rig {
	t.Helper()
	r := newRig(t)
	r.start()
	r.addBot("Ada")
	return r
}

func (r *rig) addBot(name string) {
	r.t.Helper()
	r.createBot(name)
	r.Find("list item", name)
	r.Find("text box", "Message")
}

func (r *rig) createBot(name string) {
	r.t.Helper()
	r.endpointSet.Do(func() { call(r, client.SetEndpoint, client.Endpoint{Agent: "pi", URL: r.model.URL()}) })
	call(r, client.CreateBot, client.NewBot{Name: name, Agent: "pi"})
}

func (r *rig) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = slices.Concat(r.Env(), r.env)
	return cmd
}

// start runs the app and waits for its window.
func (r *rig) start() {
	r.t.Helper()
	r.run(testbed.Build(r.t, "cmd/omacrew"))
}

// startInBackground runs the app and waits until it answers.
func (r *rig) startInBackground(args ...string) {
	r.t.Helper()
	r.begin(testbed.Build(r.t, "cmd/omacrew"), append(args, "--background")...)
	follow := r.command(testbed.Build(r.t, "cmd/omacrewctl"), "status", "--follow")
	output, _ := follow.StdoutPipe() // it has not started
	if err := follow.Start(); err != nil {
		r.t.Fatal(err)
	}
	defer func() { _, _ = follow.Process.Kill(), follow.Wait() }()
	defer time.AfterFunc(testbed.Patience, func() { output.Close() }).Stop()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if !strings.Contains(lines.Text(), "not running") {
			return
		}
	}
	r.t.Fatalf("the app did not start:\n%.3000s", &r.output)
}

func (r *rig) run(program string, args ...string) {
	r.t.Helper()
	r.begin(program, args...)
	r.Find("window", "Omacrew")
}

func (r *rig) begin(program string, args ...string) {
	r.t.Helper()
	r.app = r.command(program, args...)
	r.app.Stdout, r.app.Stderr = &r.output, &r.output
	if err := r.app.Start(); err != nil {
		r.t.Fatal(err)
	}
}

// quit ends the app, and fails the test if it ends badly, GTK has complained or a dialog was opened from another.
func (r *rig) quit() {
	r.t.Helper()
	if r.app == nil {
		return
	}
	log, _ := os.ReadFile(r.paths.Log())
	_ = r.app.Process.Signal(syscall.SIGTERM)
	testbed.AwaitExit(r.t, r.app.Process.Pid, "the app")
	if err := r.app.Wait(); err != nil {
		r.t.Errorf("the app ended with %v:\n%.3000s", err, &r.output)
	}
	r.app = nil
	if final, err := os.ReadFile(r.paths.Log()); err == nil {
		log = final
	}
	for line := range strings.Lines(string(log)) {
		oldSway := strings.Contains(line, "Compositor doesn't support moving popups")
		if strings.Contains(line, "level=ERROR") ||
			strings.Contains(line, "level=WARN") && strings.Contains(line, "glib_domain") && !oldSway {
			r.t.Errorf("the app logged: %s", line)
		}
	}
	r.AwaitGone("window", "Omacrew")
}

func call[P, R any](r *rig, verb client.Verb[P, R], params P) R {
	r.t.Helper()
	conn, err := client.Dial(r.paths.Socket())
	if err != nil {
		r.t.Fatal(err)
	}
	defer conn.Close()
	result, err := verb.Call(conn, params)
	if err != nil {
		r.t.Fatalf("%s: %v", verb, err)
	}
	return result
}

// latestThread reads the Bot's latest Thread as the command line would.
func (r *rig) latestThread(bot string) client.Transcript {
	r.t.Helper()
	threads := call(r, client.ListThreads, client.Target{Bot: bot})
	if len(threads) == 0 {
		r.t.Fatalf("%s has no Thread", bot)
	}
	return call(r, client.ShowThread, client.Target{Thread: threads[0].ID})
}

// inspect checks that every control has a name, and that no dialog lies on another.
// With OMACREW_TEST_PICTURES set, it also saves the view wide and
// narrow, for a person to look at.
func (r *rig) inspect(name string) {
	r.t.Helper()
	if unnamed := r.Unnamed(); len(unnamed) > 0 {
		r.t.Errorf("%s has controls without a name: %q", name, unnamed)
	}
	if open := r.Dialogs(); len(open) > 1 {
		r.t.Errorf("%s has a dialog on a dialog: %q", name, open)
	}
	if os.Getenv("OMACREW_TEST_PICTURES") == "" {
		return
	}
	r.Scroll(wideWidth-1, wideHeight-1, 0) // takes the pointer out of the picture
	r.Save(name + "-wide")
	if inPalettes() {
		r.saveInRosePine(name)
	}
	r.resize(360, 720)
	r.Save(name + "-narrow")
	r.resize(wideWidth, wideHeight)
}

func (r *rig) resize(width, height int) {
	r.t.Helper()
	r.width = width
	r.Resize(width, height)
	r.Await("the window to follow", func() bool { return r.Find("window", "Omacrew").Bounds().Dx() == width })
	r.Settle()
}

func (r *rig) workspace() string { return filepath.Join(r.paths.Data, "workspace") }
