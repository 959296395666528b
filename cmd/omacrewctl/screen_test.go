package main_test

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

const greenPage = `<body style="background: #00aa22"><script>report("loaded")</script>`

func (r rig) shootAda() computertest.Picture {
	r.t.Helper()
	r.Must("screen", "shot", "Ada", "shot.png")
	data, err := os.ReadFile(filepath.Join(r.Home, "shot.png"))
	if err != nil {
		r.t.Fatal(err)
	}
	return computertest.Decode(r.t, data)
}

func TestScreenExecAndShot(t *testing.T) {
	r := newRig(t)
	r.Must("bot", "create", "Ada", "--agent", "pi")
	run := func(script string) apptest.Result { return r.Run("screen", "exec", "Ada", "--", "sh", "-c", script) }
	if got := run(
		`echo out; echo err >&2; test -S "$XDG_RUNTIME_DIR/${WAYLAND_DISPLAY##*/}" && exit 7`,
	); got != (apptest.Result{Status: 7, Stdout: "out\n", Stderr: "err\n"}) {
		t.Errorf("got %+v", got)
	}
	if got := run(`sleep 1000 & head -c 3000000 /dev/zero`); got.Status != 0 || len(got.Stdout) != 3_000_000 {
		t.Errorf("got status %d and %d bytes", got.Status, len(got.Stdout))
	}
	r.expectFailure(run(`kill -9 $$`), 137)
	r.expectFailure(r.Run("screen", "exec", "Ada", "--", "no-such-program"), 1, "no-such-program")
	r.WriteFile("greet", "#!/bin/sh\necho \"$@\"")
	if got := r.Must(
		"--json", "screen", "exec", "Ada", "--", "./greet", "--json",
	); got != `{"status":0,"stdout":"--json\n","stderr":""}`+"\n" {
		t.Errorf("got %q", got)
	}

	run(`foot sh -c "printf '\033]11;#aa2200\007'; cat" &`)
	r.Await("the terminal", func() bool { return r.shootAda().Colour(960, 540) == "aa2200" })
	if size := r.shootAda().Bounds().Size(); size != image.Pt(1440, 810) {
		t.Errorf("the picture is %v", size)
	}
	r.expectFailure(r.Run("screen", "shot", "Ada", "absent/shot.png"), 1, "absent/shot.png")
}

// The home is longer than a socket's path may be.
func TestTheComputerToolShowsTheModelItsScreenFromAVeryLongHome(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.Env = append(r.Env, "OMACREW_HOME="+filepath.Join(r.Home, strings.Repeat("it’s a long $name?#%20/", 12)))
	r.withAda()
	site := computertest.NewSite(t, map[string]string{"/": greenPage})
	result, id := r.useTool("", "computer", `{"actions":[{"action":"open_url","url":"`+site.URL+`"}]}`)
	if len(result.Pictures) != 1 {
		t.Fatalf("the model got %q and %d pictures", result.Text, len(result.Pictures))
	}
	computertest.Decode(t, result.Pictures[0]).Expect(t, 960, 540, "00aa22")
	r.expectLines(id, "user: Use the tool", "tool: computer", "text: Used.")
	r.expectContains(r.Must("thread", "show", id), "picture-1.png")
}

func TestAnAgentKeepsThePersonsEnvironmentButNotTheirDesktop(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	for _, access := range []string{"sandbox", "full"} {
		t.Run(access, func(t *testing.T) { checkEnvironment(t, access) })
	}
}

func checkEnvironment(t *testing.T, access string) {
	r := newRig(t)
	r.Env = append(
		r.Env,
		"SSH_AUTH_SOCK=kept",
		"DISPLAY=the-host",
		"WAYLAND_DISPLAY=the-host",
		"SWAYSOCK=the-host",
		"HYPRLAND_INSTANCE_SIGNATURE=the-host",
		"BROWSER=the-host",
	)
	r.withAda()
	r.Must("bot", "edit", "Ada", "--access", access, "--ssh-agent")
	site := computertest.NewSite(t, map[string]string{"/": greenPage})
	result, id := r.useTool(
		"", "bash", `{"command":"env; $BROWSER `+site.URL+`; test -S $WAYLAND_DISPLAY && echo a socket"}`,
	)
	r.expectContains(result.Text, "SSH_AUTH_SOCK=kept", "HOME="+r.Home+"\n", "a socket")
	if strings.Contains(result.Text, "the-host") || strings.Contains(result.Text, "OMACREW_TOKEN") {
		t.Errorf("the Agent's shell has\n%s", result.Text)
	}
	site.Expect(t, "loaded")
	r.Await("the page", func() bool { return r.shootAda().Colour(960, 540) == "00aa22" })

	r.WriteFile("omacrew/data/workspace/my #1.html", `<body style="background: #2200aa">`)
	result, _ = r.useTool(id, "bash", `{"command":"xdg-open --version; xdg-open 'my #1.html'"}`)
	r.expectContains(result.Text, "Usage: xdg-open")
	r.Await("the file", func() bool { return r.shootAda().Colour(960, 540) == "2200aa" })
	r.useTool(id, "bash", `{"command":"xdg-open `+site.URL+`"}`)
	site.Expect(t, "loaded")
}

func TestASwayThatFailsToStartLeavesANotice(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	standIn := r.WriteFile("bin/sway", "#!/bin/sh\necho no renderer >&2; exit 1")
	r.Env = append(r.Env, "PATH="+filepath.Dir(standIn)+":"+os.Getenv("PATH"))
	r.withAda()
	const screenshot = `{"actions":[{"action":"screenshot"}]}`
	result, id := r.useTool("", "computer", screenshot)
	r.expectContains(result.Text, "Sway failed to start")
	entries := r.show(id).Entries
	if !slices.ContainsFunc(entries, func(e entry) bool {
		return e.Kind == "notice" && e.Text == "Sway failed to start on the Bot Computer." &&
			strings.Contains(e.Details, "no renderer")
	}) {
		t.Errorf("the Thread is %+v", entries)
	}
	r.expectFailure(r.Run("screen", "shot", "Ada", "shot.png"), 1, "Sway failed to start", "no renderer")

	if err := os.Remove(standIn); err != nil {
		t.Fatal(err)
	}
	result, _ = r.useTool(id, "computer", screenshot)
	if len(result.Pictures) != 1 {
		t.Errorf("the model got %q and no picture", result.Text)
	}
}
