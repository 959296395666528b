package computer_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/a11y"
	"omacrew/computer/browser"
	"omacrew/computer/computertest"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
)

// boxedBots gives each Bot a sandbox with the Shared Workspace and a folder of its name. Cy has its own logins.
type boxedBots struct {
	config computer.Config
	dir    string
}

func (b *boxedBots) folder(bot string) string { return filepath.Join(b.dir, bot) }

func (b *boxedBots) Files(bot, _ string) (*sandbox.Box, error) {
	box := sandbox.New(sandbox.Limits{})
	for _, folder := range []string{b.config.Workspace, b.folder(bot)} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
		if _, err := box.Give(folder); err != nil {
			return nil, err
		}
	}
	return box, nil
}

func (b *boxedBots) Sandbox(bot, thread string) (*sandbox.Box, error) {
	box, err := b.Files(bot, thread)
	if err != nil {
		return nil, err
	}
	box.Env = []string{"PATH=/usr/bin", "HOME=" + b.folder(bot), "LANG=C.UTF-8"}
	return box, b.config.Furnish(box, bot)
}

func (b *boxedBots) BrowserProfile(bot string) (string, error) {
	if bot == "cy" {
		return filepath.Join(b.dir, "profile"), nil
	}
	return "", nil
}

func newBoxedRig(t *testing.T) (*rig, *boxedBots) {
	bots := &boxedBots{dir: testbed.Dir(t)}
	r := newRig(t, func(c *computer.Config) { bots.config, c.Bots = *c, bots })
	must(t, r.ServeDisplay())
	return r, bots
}

// runAsAda runs a script as a Bot's shell would, and reports whether it has succeeded.
func (b *boxedBots) runAsAda(t *testing.T, script string) (printed string, succeeded bool) {
	t.Helper()
	box, err := b.Sandbox("ada", "")
	must(t, err)
	output, err := process.Run(
		bounded(t),
		box.Enclose(process.Spec{Args: []string{"sh", "-c", script}, Env: box.Env, Owner: "ada"}),
	)
	return string(output), err == nil
}

func TestASandboxedProgramHasAWindowAndNothingMore(t *testing.T) {
	t.Parallel()
	testbed.Require(t, "grim", "wtype", "wl-paste", "swaymsg", "dbus-send")
	r, bots := newBoxedRig(t)
	secret := filepath.Join(bots.dir, "secret")
	writeFile(t, secret, "planted")
	r.act(
		t,
		"ada",
		openTerminal("aa2200", "cat "+secret+" > ~/seen; echo ran >> ~/seen; cat"),
		writeClipboard("copied"),
	)
	r.awaitColour(t, "ada", "aa2200")
	if seen, _ := bots.runAsAda(t, "until grep -q ran ~/seen; do :; done; cat ~/seen"); seen != "ran\n" {
		t.Errorf("an app has read %q", seen)
	}

	for _, script := range []string{
		"grim - > /dev/null",
		"wtype -k Shift_L",
		"swaymsg -s " + r.config.RuntimeDir + "/sway.sock -t get_version",
		"WAYLAND_DISPLAY=" + r.config.RuntimeDir + "/wayland-1 grim - > /dev/null",
		`[ "$(timeout 3 wl-paste --no-newline)" = copied ]`,
	} {
		if _, succeeded := bots.runAsAda(t, script); succeeded {
			t.Errorf("%q works in the sandbox", script)
		}
		if status, _, complaint := r.shell(t, "ada", script); status != 0 {
			t.Errorf("%q proves nothing, as it fails outside too: %s", script, complaint)
		}
	}

	const setEnvironment = " --print-reply --dest=org.freedesktop.DBus /org/freedesktop/DBus " +
		"org.freedesktop.DBus.UpdateActivationEnvironment dict:string:string:LD_PRELOAD,planted"
	_, onItsOwnBus := bots.runAsAda(t, "dbus-send --session"+setEnvironment)
	_, outside := bots.runAsAda(t, `dbus-send --bus="$AT_SPI_BUS_ADDRESS"`+setEnvironment)
	if !onItsOwnBus || outside {
		t.Errorf("setting the environment works on its own bus: %v, and on the one outside: %v", onItsOwnBus, outside)
	}
}

func TestASandboxedAppIsReadAndWorked(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	testbed.Require(t, "zenity")
	r, bots := newBoxedRig(t)
	r.act(t, "ada", openApp("sh", "-c", "exec zenity --entry --title=Question --text=Who > ~/answer"))
	shown, err := r.UseApps(bounded(t), computer.Caller{Bot: "ada"}, []a11y.Action{{Action: "outline"}})
	must(t, err)
	_, err = r.UseApps(bounded(t), computer.Caller{Bot: "ada"}, []a11y.Action{
		{Action: "fill", Ref: refOf(t, shown.Text, "textbox"), Text: "Zoë"},
		{Action: "click", Ref: refOf(t, shown.Text, `button "OK"`)},
	})
	must(t, err)
	if answer, _ := bots.runAsAda(t, "until [ -s ~/answer ]; do :; done; cat ~/answer"); answer != "Zoë\n" {
		t.Errorf("the app has got %q", answer)
	}
}

func TestTheBrowserReadsOnlyWhatItsBotMay(t *testing.T) {
	t.Parallel()
	r, bots := newBoxedRig(t)
	site := computertest.NewSite(t, map[string]string{
		"/": `<input type=file aria-label=File onchange="this.files[0].text().then(report)">`,
	})
	ada, bob := computer.Caller{Bot: "ada"}, computer.Caller{Bot: "bob"}
	r.browse(t, bob, navigate(site.URL))
	own, workspace := bots.folder("ada"), r.config.Workspace
	must(t, os.MkdirAll(own, 0o700))
	writeFile(t, filepath.Join(own, "notes.txt"), "of Ada")
	writeFile(t, filepath.Join(own, "say.js"), `document.write("by its script")`)
	writeFile(t, filepath.Join(own, "index.html"), `<p>A page <script src="say.js"></script>`)
	must(t, os.Symlink(filepath.Join(own, "notes.txt"), filepath.Join(workspace, "link.txt")))
	must(
		t,
		os.Symlink(
			filepath.Join(r.config.ProfileDir, "browser/Default/Preferences"),
			filepath.Join(workspace, "profile.txt"),
		),
	)
	writeFile(
		t,
		filepath.Join(workspace, "frames.html"),
		`<iframe src="link.txt"></iframe><iframe src="profile.txt"></iframe>`,
	)

	expectText(t, r.browse(t, ada, navigate(own+"/index.html")).Text, "by its script")
	expectText(t, r.browse(t, ada, navigate(own)).Text, "notes.txt")
	framed := r.browse(t, ada, navigate(workspace+"/frames.html")).Text
	expectText(t, framed, "of Ada")
	expectNoText(t, framed, "restore_on_startup")
	expectNoText(t, r.browse(t, bob, navigate(workspace+"/frames.html")).Text, "of Ada")

	upload := func(caller computer.Caller, file string) error {
		ref := refOf(t, r.browse(t, caller, navigate(site.URL)).Text, `file "File"`)
		_, err := r.Browse(bounded(t), caller, []browser.Action{{Action: "upload", Ref: ref, Files: []string{file}}})
		return err
	}
	for _, path := range []string{own + "/notes.txt", workspace + "/link.txt"} {
		must(t, upload(ada, path))
		site.Expect(t, "of Ada")
		expectError(t, upload(bob, path), "no file", "that you can read")
		_, err := r.Browse(bounded(t), bob, []browser.Action{navigate((&url.URL{Scheme: "file", Path: path}).String())})
		expectError(t, err, "that you can read")
	}

	// Our filter is on every process of Chromium, and its own sandbox adds one to each renderer.
	renderers := r.pids("crew-browser", "--type=renderer")
	if !slices.ContainsFunc(
		renderers,
		func(pid int) bool { return seccompFilters(pid) > seccompFilters(os.Getpid())+1 },
	) {
		t.Errorf("none of the renderers %v has Chromium's own sandbox", renderers)
	}
}

func seccompFilters(pid int) (count int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "Seccomp_filters:")
	_, _ = fmt.Sscan(rest, &count)
	return count
}

func TestABotWithItsOwnLoginsSharesNone(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r, _ := newBoxedRig(t)
	site := computertest.NewSite(t, map[string]string{
		"/in":  `<script>document.cookie = "user=" + location.search.slice(1); report("in")</script>`,
		"/who": `<script>report(document.cookie)</script>`,
	})
	visit := func(bot, path, want string) {
		t.Helper()
		r.browse(t, computer.Caller{Bot: bot}, navigate(site.URL+path))
		site.Expect(t, want)
	}
	visit("ada", "/in?shared", "in")
	visit("cy", "/who", "")
	visit("cy", "/in?own", "in")
	visit("bob", "/who", "user=shared")
	r.Release("cy")
	if left := r.pids("crew-browser", "profile", "--user-data-dir="+r.config.Bots.(*boxedBots).dir); len(left) > 0 {
		t.Errorf("its browser has outlived its Screen: %v", left)
	}
	visit("cy", "/who", "user=own")
}
