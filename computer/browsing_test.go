package computer_test

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/computertest"
)

const (
	formPage = `<title>Form</title><body style="margin:0;background:#1040c0"><form method="post" action="/thanks">
		<input name="first" style="display:block;width:100%;height:300px;font-size:60px">
		<input name="second"><input name="secret" type="password"><button>Send</button></form>`
	thanksPage = `<title>Thanks</title><body style="background:#20a040">`
	// editorPage reports and clears its text on F2.
	editorPage = `<textarea autofocus style="width:90%;height:90vh"
		onkeydown="if (event.key == 'F2') { report(value); value = '' }"></textarea>`
	// pointerPage gives positions from the bottom of the window, which the height of the toolbar does not change.
	pointerPage = `<body style="margin:0;height:9000px;width:9000px"><style>html { scrollbar-width: none }</style><script>
		const where = e => e.clientX + "," + (1080 - innerHeight + e.clientY)
		onmousedown = e => report("button " + e.button + " count " + e.detail + " at " + where(e))
		oncontextmenu = e => e.preventDefault()
		addEventListener("wheel", e => report("wheel " + Math.sign(e.deltaX) + "," + Math.sign(e.deltaY) + " at " + where(e)))
		</script>`
)

// distinctCharacters returns n different Chinese characters.
func distinctCharacters(n int) string {
	var text []rune
	for i := range n {
		text = append(text, rune(0x4E00+i))
	}
	return string(text)
}

func TestBrowser(t *testing.T) {
	r := newRig(t)
	site := computertest.NewSite(t, map[string]string{
		"/form": formPage, "/thanks": thanksPage, "/editor": editorPage, "/pointer": pointerPage,
		"/alert":  `<script>alert("Hello")</script>`,
		"/upload": `<input type="file" style="width:100%;height:500px" oncancel="report('cancelled')">`,
	})

	t.Run("form in one batch", func(t *testing.T) {
		fields := url.Values{"first": {"zy café 日本 🙂"}, "second": {"0123456789xyz!end"}, "secret": {"🔑 Pa$$ wörd"}}
		picture, text := r.act(t, "ada", openURL(site.URL+"/form"), click(900, 250), typeText(fields.Get("first")),
			key("Tab"), typeText(fields.Get("second")+"\t"+fields.Get("secret")), key("Return"))
		if size := picture.Bounds().Size(); size.X != 1920 || size.Y != 1080 {
			t.Errorf("the picture is %v", size)
		}
		picture.Expect(t, 0, 1079, "20a040")
		picture.Expect(t, 1919, 200, "20a040")
		site.Expect(t, fields.Encode())
		if !strings.Contains(text, "Thanks") {
			t.Errorf("the text does not name the window: %s", text)
		}
	})

	t.Run("exact text", func(t *testing.T) {
		r.act(t, "ada", openURL(site.URL+"/editor"), typeText("é"))
		r.act(t, "ada", typeText("#"))
		r.act(t, "ada", typeText("α"), key("F2"))
		site.Expect(t, "é#α")

		long := distinctCharacters(400) + "\n" + strings.Repeat("The quick `brown` fox, ~|\\{}<>?\n", 20) + "👩‍👩‍👧 e\u0301 ß Ж"
		r.act(t, "ada", typeText("wrong"), key("Ctrl + A"), typeText(long+"x"), key("backspace"), key("f2"))
		site.Expect(t, long)
	})

	t.Run("pointer", func(t *testing.T) {
		double, right := click(1919, 1079), click(0, 500)
		double.Count, right.Button = 2, "right"
		r.act(t, "ada", openURL(site.URL+"/pointer"), click(1201, 703), double, right,
			computer.Action{Action: "scroll", Direction: "down", Amount: 1},
			computer.Action{Action: "scroll", Direction: "left", Amount: 1, X: new(50), Y: new(600)})
		for _, want := range []string{
			"button 0 count 1 at 1201,703", "button 0 count 1 at 1919,1079", "button 0 count 2 at 1919,1079",
			"button 2 count 1 at 0,500", "wheel 0,1 at 960,540", "wheel -1,0 at 50,600",
		} {
			site.Expect(t, want)
		}
	})

	t.Run("a dialog does not hang the batch", func(t *testing.T) {
		if _, text := r.act(t, "ada", openURL(site.URL+"/alert")); !strings.Contains(text, "dialog") {
			t.Errorf("no word of the dialog: %s", text)
		}
	})

	t.Run("a file dialog goes to the Bot that clicked", func(t *testing.T) {
		r.act(t, "bob", click(0, 0))
		r.act(t, "ada", openURL(site.URL+"/upload"), click(500, 300))
		r.awaitLook(t, "ada", func(_ computertest.Picture, text string) bool { return strings.Contains(text, "Open File") })
		r.act(t, "ada", key("Escape"))
		site.Expect(t, "cancelled")
	})

	t.Run("the window is reused and raised", func(t *testing.T) {
		r.act(t, "ada", openTerminal("aa2200", "cat"))
		picture, text := r.act(t, "ada", openApp("chromium", site.URL+"/form"))
		picture.Expect(t, 960, 900, "1040c0")
		if n := strings.Count(text, "Chromium"); n != 1 {
			t.Errorf("%d browser windows: %s", n, text)
		}
	})

	t.Run("a failed batch says how far it got", func(t *testing.T) {
		result, err := r.Act(bounded(t), "ada", []computer.Action{screenshot, openURL("127.0.0.1:2"), openURL(site.URL + "/thanks")})
		expectError(t, err, "Action 2 of 3 (open_url)", "1 done", "ERR_CONNECTION_REFUSED")
		if computertest.Decode(t, result.PNG).Colour(960, 900) == "20a040" {
			t.Error("the action after the failure ran")
		}
	})

	t.Run("a killed Chromium starts afresh", func(t *testing.T) {
		supervisor := onlyPid(t, "crew-supervisor", "chromium")
		for _, pid := range pids("chromium", "--no-startup-window") {
			kill(t, pid)
		}
		testbed.AwaitExit(t, supervisor, "Chromium")
		picture, _ := r.act(t, "ada", openURL(site.URL+"/thanks"))
		picture.Expect(t, 1800, 200, "20a040") // where an offer to restore pages would be
	})
}

// Both pages open a popup with the same title at the same instant, while neither Bot has the seat.
func TestBotsDoNotStray(t *testing.T) {
	r := newRig(t)
	site := computertest.NewSite(t, map[string]string{
		"/opener": `<title>Opener</title><body style="margin:0"><input style="width:100%;height:500px"
			onkeydown="if (event.key == 'Enter') report(location.search + value)"><script>
			document.body.style.background = "#" + location.search.slice(1)
			new BroadcastChannel("go").onmessage = () => open("/popup" + location.search, "", "popup")
			</script>`,
		"/popup": `<title>Popup</title><body><script>document.body.style.background = "#" + location.search.slice(1, 5) + "ff"</script>`,
		"/go":    `<script>new BroadcastChannel("go").postMessage("")</script>`,
	})
	allowPopups(t, r.config)
	colours := map[string]string{"ada": "aa2200", "bob": "00aa22"}

	var both sync.WaitGroup
	results, errs := map[string]*computer.Result{"ada": {}, "bob": {}}, make(chan error, 2)
	ctx := bounded(t)
	for bot, colour := range colours {
		both.Go(func() {
			var err error
			*results[bot], err = r.Act(ctx, bot, []computer.Action{openURL(site.URL + "/opener?" + colour), click(500, 300), typeText("I am " + bot)})
			errs <- err
		})
	}
	both.Wait()
	if err := errors.Join(<-errs, <-errs); err != nil {
		t.Fatal(err)
	}
	for bot, colour := range colours {
		computertest.Decode(t, results[bot].PNG).Expect(t, 960, 900, colour)
		r.act(t, bot, key("Return"))
		site.Expect(t, "?"+colour+"I am "+bot)
	}

	r.act(t, "cy", openURL(site.URL+"/go"))
	for bot, colour := range colours {
		if text := r.awaitColour(t, bot, colour[:4]+"ff"); strings.Count(text, "Popup") != 1 {
			t.Errorf("%s should have one popup: %s", bot, text)
		}
	}
	r.act(t, "cy", key("ctrl+n"))
	text := r.awaitLook(t, "cy", func(_ computertest.Picture, text string) bool { return strings.Count(text, "Chromium") > 1 })
	if strings.Contains(text, "Popup") {
		t.Errorf("a popup went to the holder of the seat: %s", text)
	}

	r.Release("ada")
	if _, text := r.act(t, "dee", screenshot); !strings.Contains(text, "Windows: none") {
		t.Errorf("a new Bot inherited windows: %s", text)
	}
	r.awaitColour(t, "bob", "00aaff")
}

// allowPopups starts the browser's profile with its popup blocker off.
func allowPopups(t *testing.T, config computer.Config) {
	writeFile(t, filepath.Join(config.ProfileDir, "browser", "Default", "Preferences"),
		`{"profile": {"default_content_setting_values": {"popups": 1}}}`)
}

// The second run has the first one's profile and another Shared Workspace, as after a move of the data folder.
func TestDownloadsGoToTheSharedWorkspace(t *testing.T) {
	site := computertest.NewSite(t, map[string]string{
		"/": `<a download="menu.txt" href="data:text/plain,soup" style="display:block;height:500px"></a>`,
	})
	profile := testbed.Dir(t)
	for range 2 {
		r := newRig(t, func(c *computer.Config) { c.ProfileDir = profile })
		r.act(t, "ada", openURL(site.URL), click(500, 300))
		r.awaitLook(t, "ada", func(computertest.Picture, string) bool {
			content, _ := os.ReadFile(filepath.Join(r.config.Workspace, "menu.txt"))
			return string(content) == "soup"
		})
		r.Close()
	}
}

func TestLoginsOutliveTheComputer(t *testing.T) {
	site := computertest.NewSite(t, map[string]string{
		"/in":  `<script>document.cookie = "user=ada; max-age=3600"</script>`,
		"/who": `<script>report(document.cookie)</script>`,
	})
	first := newRig(t)
	first.act(t, "ada", openURL(site.URL+"/in"))
	first.Close()
	second := newRig(t, func(c *computer.Config) { c.ProfileDir = first.config.ProfileDir })
	second.act(t, "bob", openURL(site.URL+"/who"))
	site.Expect(t, "user=ada")
}
