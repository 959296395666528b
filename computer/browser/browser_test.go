package browser

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

func TestPagesSeeNoAutomation(t *testing.T) {
	testbed.Slow(t)
	// An infobar would take some 40 pixels more than the tabs and the address bar.
	o, _ := visit(
		t,
		map[string]string{
			"/": `<button onclick="textContent = 'webdriver ' + navigator.webdriver + ', infobar ' + (720 - innerHeight > 135)">Look</button>`,
		},
	)
	expect(t, o.do(o.clickOf("Look")), "webdriver false, infobar false")
}

func TestAMarkStaysOutOfAnswers(t *testing.T) {
	testbed.Slow(t)
	o, _ := visit(
		t,
		map[string]string{"/": `<title>Shop</title><button onclick="document.title += ' again'">Rename</button>`},
	)
	window, err := o.browser.windowOf(t.Context(), o.tabs.current.page)
	must(t, err)
	must(t, o.tabs.current.MarkTitle(t.Context(), window.Mark()))
	expect(t, o.do(o.clickOf("Rename")), `Tab 1: "Shop again"`)
}

func TestLoginsSurvive(t *testing.T) {
	testbed.Slow(t)
	display(t)
	t.Parallel()
	site := computertest.NewSite(t, map[string]string{
		"/in": `<script>document.cookie = location.search.slice(1) + "=yes"</script>`,
		"/":   `<script>document.write("has " + document.cookie)</script>`,
	})
	dir := testbed.Dir(t)
	check := func(o *bot, want string) {
		t.Helper()
		expect(t, o.do(Action{Action: "navigate", URL: site.URL}), want)
		if pages, err := o.browser.Pages(t.Context()); err != nil || len(pages) != 1 {
			t.Fatalf("the pages are %v, %v; want only the new one", pages, err)
		}
	}
	o := newBot(t, ownBrowser(t, dir, 0))
	expect(
		t,
		o.do(Action{Action: "navigate", URL: site.URL + "/in?first"}, Action{Action: "close_tab"}),
		"No page is open.",
	)
	check(o, "has first=yes")
	o.browser.Close()

	o = newBot(t, ownBrowser(t, dir, 0))
	check(o, "has first=yes")

	changes, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	must(t, err)
	watcher := os.NewFile(uintptr(changes), "inotify")
	defer watcher.Close()
	folder := filepath.Join(dir, "profile", "Default")
	_, err = unix.InotifyAddWatch(changes, folder, unix.IN_MODIFY)
	must(t, err)
	o.do(Action{Action: "navigate", URL: site.URL + "/in?beforeTheKill"})
	// Left to itself, Chromium would write only after this deadline.
	must(t, watcher.SetReadDeadline(time.Now().Add(25*time.Second)))
	for {
		stored, _ := os.ReadFile(filepath.Join(folder, "Cookies"))
		journal, _ := os.ReadFile(filepath.Join(folder, "Cookies-journal"))
		if bytes.Contains(stored, []byte("beforeTheKill")) && len(journal) == 0 {
			break
		}
		_, err := watcher.Read(make([]byte, 4096))
		must(t, err)
	}
	must(t, unix.Kill(-o.browser.process.Pid(), unix.SIGKILL))
	o.browser.Close()
	check(newBot(t, ownBrowser(t, dir, 0)), "beforeTheKill=yes")
}

func TestFrozenCrashedAndHung(t *testing.T) {
	testbed.Slow(t)
	display(t)
	t.Parallel()
	site := computertest.NewSite(t, map[string]string{"/": `<button onclick="for (;;);">Freeze</button>`})
	o := newBot(t, ownBrowser(t, testbed.Dir(t), 5*time.Second))
	home := Action{Action: "navigate", URL: site.URL}
	o.do(home)
	expect(t, o.fail("does not respond", o.clickOf("Freeze")), "There is no outline")
	expect(t, o.do(home), `button "Freeze"`)

	o.browser.pipe.send(o.tabs.current.session, "Page.crash", nil)
	must(t, o.tabs.current.awaitState(t.Context(), testbed.Patience, func(s tabState) bool { return s.crashed }))
	o.fail("has crashed", Action{Action: "read"})
	expect(t, o.do(home), `button "Freeze"`)

	must(t, unix.Kill(o.browser.process.Pid(), unix.SIGSTOP))
	if _, err := o.tabs.current.frameTree(t.Context(), o.tabs.current.session); !errors.Is(err, ErrStopped) {
		t.Fatalf("a page's call to a hung Chromium gave %v", err)
	}
	testbed.Receive(t, o.browser.Done(), "Chromium to count as stopped")
	o.fail(ErrStopped.Error(), home)
	must(t, unix.Kill(o.browser.process.Pid(), unix.SIGKILL))
}

func TestAnEndlessMessageStopsChromium(t *testing.T) {
	testbed.Slow(t)
	theirCommands, commands, err := os.Pipe()
	must(t, err)
	defer theirCommands.Close()
	replies, theirReplies, err := os.Pipe()
	must(t, err)
	p := newPipe(commands, replies, testbed.Patience)
	defer p.close()
	go p.read(func(incoming) {})
	go func() {
		defer theirReplies.Close()
		for piece := bytes.Repeat([]byte("x"), 1<<20); ; {
			if _, err := theirReplies.Write(piece); err != nil {
				return
			}
		}
	}()
	if err := p.call(t.Context(), "", "Browser.getVersion", nil, nil); !errors.Is(err, ErrStopped) ||
		!strings.Contains(err.Error(), "more than 256 MiB") {
		t.Errorf("got %v", err)
	}
}
