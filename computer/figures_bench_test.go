package computer_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"omacrew/build-aux/figure"
	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/browser"
	"omacrew/computer/computertest"
)

// prose is made-up English-looking text, the same on every run.
func prose(length int) string {
	const letters = "eeeeeetttttaaaaooooiiiinnnnssshhhrrrddlllcumwfgypbvk"
	random := rand.New(rand.NewPCG(19, 20))
	var text []byte
	for len(text) < length {
		for range 2 + random.IntN(7) {
			text = append(text, letters[random.IntN(len(letters))])
		}
		text = append(text, ' ')
		if random.IntN(12) == 0 {
			text = append(text[:len(text)-1], '.', ' ', byte('A'+random.IntN(26)))
		}
	}
	return string(text[:length])
}

// densePage fills the Screen with text. With a query, it scrolls by a line ten times a second.
var densePage = map[string]string{"/": `<body style="font:14px/18px sans-serif">` + prose(200_000) +
	`<script>let line = 0; if (location.search) setInterval(() => scrollTo(0, ++line % 500 * 18), 100)</script>`}

// spawn runs a program against the rig's Sway, as a tool without a connection of its own would.
func (r *rig) spawn(b *testing.B, program string, args ...string) []byte {
	command := exec.Command(program, args...)
	command.Env = []string{
		"PATH=" + r.config.Path,
		"LANG=C.UTF-8",
		"XDG_RUNTIME_DIR=" + r.config.RuntimeDir,
		"WAYLAND_DISPLAY=" + r.config.RuntimeDir + "/wayland-1",
	}
	output, err := command.Output()
	must(b, err)
	return output
}

// grim takes the first Screen that the rig made.
func (r *rig) grim(b *testing.B) []byte { return r.spawn(b, "grim", "-o", "HEADLESS-2", "-") }

// atRandom times work at no particular point of the output's refresh, or of the page's changes.
func atRandom(work func()) time.Duration {
	time.Sleep(200*time.Millisecond + rand.N(100*time.Millisecond))
	return figure.WallTime(work)
}

// awaitCalm lets a new Chromium finish the work that it does in its first seconds.
func awaitCalm() { time.Sleep(5 * time.Second) }

type fileSize int64

func (s fileSize) String() string { return fmt.Sprintf("%d KB", s/1000) }

func BenchmarkFigureScreenshot(b *testing.B) {
	testbed.Require(b, "grim")
	r := newRig(b)
	ada, _ := newTurn(b, "ada", "errand")
	r.actFor(b, ada, openURL(computertest.NewSite(b, densePage).URL+"/?scrolling"))
	awaitCalm()
	var ours, grims [][]byte
	ourTimes, grimTimes := figure.Alternate(41,
		func() time.Duration {
			return atRandom(func() { ours = append(ours, r.actFor(b, ada, screenshot).PNG) })
		},
		func() time.Duration { return atRandom(func() { grims = append(grims, r.grim(b)) }) })
	medianSize := func(pngs [][]byte) fileSize {
		var sizes []fileSize
		for i, png := range pngs {
			size := computertest.Decode(b, png).Bounds().Size()
			if size.X != 1440 || size.Y != 810 || i > 0 && bytes.Equal(png, pngs[i-1]) {
				b.Fatalf("picture %d is %v, or the same as the last", i, size)
			}
			sizes = append(sizes, fileSize(len(png)))
		}
		return figure.Median(sizes)
	}
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "screenshot of a changing page", Value: figure.Median(ourTimes),
		BaselineName: "grim", Baseline: figure.Median(grimTimes), Target: figure.Quicker(5),
	})
	figure.Report(b, figure.Figure[fileSize]{
		Name:         "its PNG",
		Value:        medianSize(ours),
		BaselineName: "grim's",
		Baseline:     medianSize(grims),
		Target:       figure.Within(1.5),
	})
}

func BenchmarkFigureUnchangedScreen(b *testing.B) {
	testbed.Require(b, "grim")
	r := newRig(b)
	ada, _ := newTurn(b, "ada", "errand")
	r.actFor(b, ada, openURL(computertest.NewSite(b, densePage).URL))
	awaitCalm()
	r.actFor(b, ada, screenshot)
	ours, grims := figure.Alternate(21,
		func() time.Duration {
			return atRandom(func() { expectText(b, r.actFor(b, ada, screenshot).Text, "has not changed") })
		},
		func() time.Duration { return atRandom(func() { r.grim(b) }) })
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "screenshot of an unchanged Screen", Value: figure.Median(ours),
		BaselineName: "grim", Baseline: figure.Median(grims), Target: figure.Quicker(30),
	})
}

func BenchmarkFigureTyping(b *testing.B) {
	testbed.Require(b, "wtype")
	r := newRig(b)
	path := filepath.Join(testbed.Dir(b), "typed")
	must(b, unix.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	must(b, err)
	defer pipe.Close()
	r.act(b, "ada", openConsole("foot", "cat > "+path))
	text, lines := prose(999)+"\n", bufio.NewReader(pipe)

	// Both are timed until the program in the terminal has the last character.
	timed := func(typeIt func()) func() time.Duration {
		return func() time.Duration {
			must(b, pipe.SetReadDeadline(time.Now().Add(testbed.Patience)))
			began, arrived := time.Now(), make(chan time.Duration, 1)
			var got string
			go func() {
				got, _ = lines.ReadString('\n')
				arrived <- time.Since(began)
			}()
			typeIt()
			took := <-arrived
			if got != text {
				b.Fatalf("the terminal got %q", got)
			}
			return took
		}
	}
	ours, wtypes := figure.Alternate(5,
		timed(func() { r.actFor(b, computer.Caller{Bot: "ada"}, typeText(text)) }), timed(func() {
			r.spawn(b, "wtype", "--", text)
		}))
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "typing 1,000 characters", Value: figure.Median(ours),
		BaselineName: "wtype", Baseline: figure.Median(wtypes), Target: figure.Quicker(4),
	})
}

type count int64

func (c count) String() string { return fmt.Sprint(int64(c)) }

// The script knows only the labels, and takes every reference from the first answer.
func BenchmarkFigureScreenForm(b *testing.B) {
	r := newRig(b)
	site := computertest.NewSite(b, map[string]string{"/": `<form method=post action=/done>
		<label>Name <input name=name></label><label>Email <input name=email type=email></label>
		<label>Born <input name=born type=date></label><label>Notes <textarea name=notes></textarea></label>
		<label>Plan <select name=plan><option>Free<option>Pro</select></label>
		<label><input name=agree type=checkbox>Agree</label><button>Send</button></form>`, "/done": "Thanks"})
	ada, _ := newTurn(b, "ada", "errand")
	var calls count
	call := func(actions ...browser.Action) string {
		calls++
		return r.browse(b, ada, actions...).Text
	}
	form := call(navigate(site.URL))
	fill := func(control, text string) browser.Action {
		return browser.Action{Action: "fill", Ref: refOf(b, form, control), Text: text}
	}
	expectText(b, call(
		fill(`textbox "Name"`, "Zoë"),
		fill(`textbox "Email"`, "zoe@example.org"),
		fill(`date "Born"`, "1990-12-24"),
		fill(`textbox "Notes"`, "日本"),
		browser.Action{Action: "select", Ref: refOf(b, form, `select "Plan"`), Values: []string{"Pro"}},
		browser.Action{Action: "click", Ref: refOf(b, form, `checkbox "Agree"`)},
		browser.Action{Action: "click", Ref: refOf(b, form, `button "Send"`)},
	), "Thanks")
	sent, err := url.ParseQuery(site.Next(b))
	must(b, err)
	want := url.Values{
		"name":  {"Zoë"},
		"email": {"zoe@example.org"},
		"born":  {"1990-12-24"},
		"notes": {"日本"},
		"plan":  {"Pro"},
		"agree": {"on"},
	}
	if sent.Encode() != want.Encode() {
		b.Fatalf("the server got %v", sent)
	}
	figure.Report(b, figure.Figure[count]{
		Name:         "tool calls to open, fill and send a form of six fields",
		Value:        calls,
		BaselineName: "allowed",
		Baseline:     2,
		Target:       figure.Within(1),
	})
}

// ownMemory is the PSS of this process, Sway, the bus and their supervisors, without mapped files: the share of
// those falls with every app that loads the same libraries.
func (r *rig) ownMemory(b *testing.B) (total figure.Bytes) {
	pids := []int{os.Getpid(), r.onlyPid(b, "sway")}
	for _, program := range []string{"dbus-daemon", "crew-supervisor"} {
		pids = append(pids, r.pids(program)...)
	}
	for _, pid := range pids {
		rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		must(b, err)
		for _, field := range []string{"Pss_Anon", "Pss_Shmem"} {
			_, rest, _ := strings.Cut(string(rollup), "\n"+field+":")
			var kiB figure.Bytes
			_, err := fmt.Sscan(rest, &kiB)
			must(b, err)
			total += kiB << 10
		}
	}
	return total
}

func BenchmarkFigureScreenMemory(b *testing.B) {
	const screens = 16
	r := newRig(b)
	var withOne figure.Bytes
	for i := range screens {
		bot, _ := newTurn(b, fmt.Sprint("bot", i), fmt.Sprint("thread", i))
		r.actFor(b, bot, openConsole("foot", "cat"), click(900, 500), typeText(prose(200)))
		r.actFor(b, bot, typeText("more"))
		if i == 0 {
			withOne = r.ownMemory(b)
		}
	}
	figure.Report(b, figure.Figure[figure.Bytes]{
		Name: "memory for each used Screen after the first", Value: (r.ownMemory(b) - withOne) / (screens - 1),
		BaselineName: "allowed", Baseline: 20 << 20, Target: figure.Within(1),
	})
}
