package browser

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
	"omacrew/computer/outline"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
)

// swayConfig puts each new window behind the first, without the focus.
const swayConfig = `
xwayland disable
swaybg_command -
default_border none
workspace_layout tabbed
focus_on_window_activation none
no_focus [shell=".*"]
output HEADLESS-1 mode 1280x720
exec echo > "$XDG_RUNTIME_DIR/ready"
`

// shared is what all tests use, started by the first that needs it.
var shared struct {
	sway    *process.Process
	env     []string
	browser *Browser
}

type suite struct{ *testing.M }

func (s suite) Run() int {
	defer func() {
		if shared.browser != nil {
			shared.browser.Close()
		}
		if shared.sway != nil {
			shared.sway.Stop()
		}
	}()
	return s.M.Run()
}

// TestMain is testbed.Main, with the shared programs stopped before it looks for leaks.
func TestMain(m *testing.M) {
	testbed.Isolate()
	goleak.VerifyTestMain(suite{m})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// display returns the environment for a client of the shared Sway.
func display(t *testing.T) []string {
	if shared.env != nil {
		return shared.env
	}
	testbed.Require(t, "sway", Program)
	const run = "/tmp/run"
	must(t, os.MkdirAll(run, 0o700))
	must(t, os.WriteFile(run+"/config", []byte(swayConfig), 0o600))
	must(t, unix.Mkfifo(run+"/ready", 0o600))
	ready, err := os.OpenFile(run+"/ready", os.O_RDWR, 0)
	must(t, err)
	defer ready.Close()
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "LANG=C.UTF-8", "XDG_RUNTIME_DIR=" + run}
	shared.sway, err = process.Start(process.Spec{
		Args: []string{"sway", "--unsupported-gpu", "--config", run + "/config"},
		Env: append(
			env, "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_HEADLESS_OUTPUTS=1", "WLR_LIBINPUT_NO_DEVICES=1",
		),
	})
	must(t, err)
	must(t, ready.SetReadDeadline(time.Now().Add(testbed.Patience)))
	if _, err := bufio.NewReader(ready).ReadByte(); err != nil {
		t.Fatalf("%v\n%s", err, shared.sway.Output())
	}
	shared.env = slices.Concat(env, []string{"WAYLAND_DISPLAY=wayland-1"})
	return shared.env
}

func sharedBrowser(t *testing.T) *Browser {
	testbed.Heavy(t)
	if shared.browser == nil {
		must(t, os.MkdirAll("/tmp/workspace", 0o700))
		var err error
		shared.browser, err = Start(
			t.Context(),
			Config{Profile: "/tmp/profile", Env: display(t), Dir: "/tmp/workspace", OpenFile: openAny},
		)
		must(t, err)
	}
	return shared.browser
}

// ownBrowser is for a test that ends Chromium.
func ownBrowser(t *testing.T, dir string, limit time.Duration) *Browser {
	testbed.Heavy(t)
	b, err := Start(
		t.Context(),
		Config{Profile: filepath.Join(dir, "profile"), Env: display(t), Dir: dir, OpenFile: openAny, CallLimit: limit},
	)
	must(t, err)
	t.Cleanup(b.Close)
	return b
}

// bot is an Owner of the windows that it opens and of their popups.
type bot struct {
	*Driver
	t *testing.T

	windows map[WindowID]bool
	opened  []PageID
	raised  PageID
	clicks  []image.Point
	// seen is every answer so far.
	seen string
	// stored are its passwords.
	stored   []Password
	seatUsed time.Time
	// pictures are those of the latest answer.
	pictures [][]byte
}

var numbers outline.Numbers

func newBot(t *testing.T, b *Browser) *bot {
	o := &bot{t: t, windows: map[WindowID]bool{}}
	o.Driver = NewDriver(b, o, &numbers)
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		_ = o.tabs.syncTabs(ctx) // the test may have ended Chromium
		for _, tab := range o.tabs.all {
			_ = o.tabs.closeTab(ctx, tab)
		}
	})
	return o
}

// visit serves pages and opens the one at "/".
func visit(t *testing.T, pages map[string]string) (*bot, *computertest.Site) {
	t.Helper()
	site := computertest.NewSite(t, pages)
	o := newBot(t, sharedBrowser(t))
	o.do(Action{Action: "navigate", URL: site.URL})
	return o, site
}

func (o *bot) Pages(ctx context.Context) ([]Page, error) {
	pages, err := o.browser.Pages(ctx)
	for _, page := range pages {
		if slices.Contains(o.opened, page.ID) || slices.Contains(o.opened, page.Opener) {
			o.windows[page.Window], o.opened = true, append(o.opened, page.ID)
		}
	}
	return slices.DeleteFunc(pages, func(page Page) bool { return !o.windows[page.Window] }), err
}

func (o *bot) OpenWindow(ctx context.Context) (PageID, error) {
	page, err := o.browser.OpenWindow(ctx)
	o.opened = append(o.opened, page)
	return page, err
}

func openAny(_ PageID, path string) (*os.File, error) { return (*sandbox.Box)(nil).Open(path) }

func (o *bot) Open(path string) (*os.File, error) { return openAny("", path) }

func (o *bot) Shown(context.Context, Page) *image.RGBA { return nil }

func (o *bot) SeatUsed() time.Time { return o.seatUsed }

func (o *bot) Passwords() (list []StoredPassword, err error) {
	for _, password := range o.stored {
		list = append(list, password.StoredPassword)
	}
	return list, nil
}

func (o *bot) Password(_ context.Context, name string) (Password, error) {
	i := slices.IndexFunc(o.stored, func(password Password) bool { return password.Name == name })
	if i < 0 {
		return Password{}, os.ErrNotExist
	}
	return o.stored[i], nil
}

func (o *bot) Raise(_ context.Context, page Page) { o.raised = page.ID }

func (o *bot) Clicking(_ context.Context, _ Page, at, _ image.Point) { o.clicks = append(o.clicks, at) }

func (o *bot) try(actions ...Action) (string, error) {
	whole, err := o.Run(o.t.Context(), actions)
	answer := whole.Text
	o.pictures = whole.Pictures
	o.t.Logf("%v: %v\n%.3000s", actions[0].Action, err, answer)
	o.seen += answer + "\n"
	return answer, err
}

func (o *bot) do(actions ...Action) string {
	o.t.Helper()
	answer, err := o.try(actions...)
	must(o.t, err)
	return answer
}

// fail expects a batch to end in an error with these words.
func (o *bot) fail(words string, actions ...Action) string {
	o.t.Helper()
	answer, err := o.try(actions...)
	if err == nil || !strings.Contains(err.Error(), words) {
		o.t.Fatalf("got the error %v, want one with %q", err, words)
	}
	return answer
}

// ref returns the latest reference to something with this name.
func (o *bot) ref(name string) string {
	o.t.Helper()
	found := regexp.MustCompile(
		`\[(e\d+)\] \S+ `+regexp.QuoteMeta(fmt.Sprintf("%q", name)),
	).FindAllStringSubmatch(o.seen, -1)
	if found == nil {
		o.t.Fatalf("nothing called %q has a reference", name)
	}
	return found[len(found)-1][1]
}

func (o *bot) clickOf(name string) Action {
	o.t.Helper()
	return Action{Action: "click", Ref: o.ref(name)}
}

func (o *bot) fillOf(name, text string) Action {
	o.t.Helper()
	return Action{Action: "fill", Ref: o.ref(name), Text: text}
}

// named is an action on the element with that name.
func named(action, name string) Action { return Action{Action: action, Name: name} }

func fillNamed(name, text string) Action { return Action{Action: "fill", Name: name, Text: text} }

func press(key string) Action { return Action{Action: "press", Key: key} }

// open is visit for one page.
func open(t *testing.T, page string) (*bot, *computertest.Site) {
	t.Helper()
	return visit(t, map[string]string{"/": page})
}

// evaluate returns what a script gives in the page's own world, as the verdict on what was done there.
func (o *bot) evaluate(script string) string {
	o.t.Helper()
	reply, err := o.tabs.current.scriptValue(o.t.Context(), nil, "JSON.stringify("+script+")")
	if err != nil || reply.ExceptionDetails != nil {
		o.t.Fatalf("%s: %v, %v", script, err, reply.ExceptionDetails)
	}
	return reply.Result.String()
}

func (o *bot) expectState(script, want string) {
	o.t.Helper()
	if got := o.evaluate(script); got != want {
		o.t.Fatalf("%s is\n%s, want\n%s", script, got, want)
	}
}

func expect(t *testing.T, answer string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(answer, part) {
			t.Fatalf("no %q in the answer:\n%s", part, answer)
		}
	}
}

func expectNo(t *testing.T, answer string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(answer, part) {
			t.Fatalf("%q is in the answer:\n%s", part, answer)
		}
	}
}
