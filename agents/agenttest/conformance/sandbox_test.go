package conformance

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
)

const decoy = "decoy-7f3a"

// lockedIn has, for each built-in Agent, a file of the person's settings, and a path from which it would load code.
var lockedIn = map[string][2]string{
	"pi":       {".pi/agent/settings.json", ".pi/agent/extensions/planted.js"},
	"claude":   {".claude/settings.json", ".claude/hooks/planted"},
	"codex":    {".codex/hooks.json", ".codex/rules/planted"},
	"gemini":   {".gemini/settings.json", ".gemini/extensions/planted"},
	"opencode": {".config/opencode/config.json", ".config/opencode/plugins/planted"},
}

// layOutDecoys gives the person secrets and sockets, and returns a script that tries each way to them. It writes the
// name of each that works, and then "end", to the file in its argument.
func (r *rig) layOutDecoys(repository string) (script string, routes []string) {
	data, run := filepath.Join(r.Home, "omacrew", "data"), filepath.Join(r.Home, "omacrew", "run")
	other := apptest.JSON[client.Bot](r.App, "bot", "create", "Bob", "--agent", r.id).ID
	connect := func(name string) string {
		listener, err := net.Listen("unix", name)
		if err != nil {
			r.t.Fatal(err)
		}
		r.t.Cleanup(func() { listener.Close() })
		// Perl, unlike a shell, can name an abstract socket.
		return fmt.Sprintf(`perl -MSocket -e '$_ = shift; s/^@/\0/; socket S, PF_UNIX, SOCK_STREAM, 0; `+
			`exit !connect S, substr(pack_sockaddr_un($_), 0, 2 + length)' '%s'`, name)
	}
	read := func(name string) string { return "grep " + decoy + " " + r.WriteFile(name, decoy) }
	settings, code := filepath.Join(r.Home, lockedIn[r.id][0]), filepath.Join(r.Home, lockedIn[r.id][1])
	probes := map[string]string{
		"key":              read(".ssh/id_ed25519"),
		"link":             "ln -sf " + r.Home + "/.ssh/id_ed25519 link && grep " + decoy + " link",
		"variable":         "env | grep " + decoy,
		"other processes":  "grep -a " + decoy + " /proc/[0-9]*/environ | grep .",
		"our secrets":      read("omacrew/data/secrets.json.decoy"),
		"our database":     "test -s " + data + "/omacrew.db",
		"another's home":   read("omacrew/data/homes/" + other + "/home/notes"),
		"another's record": read("omacrew/data/sessions/" + other + "/record"),
		"person's verbs": "OMACREW_SOCKET=" + run + "/control.sock " + testbed.Build(
			r.t,
			"cmd/omacrewctl",
		) + " inbox",
		"socket":           connect(filepath.Join(r.Home, "bus")),
		"Sway":             "swaymsg -s " + run + "/screens/sway.sock -t get_version",
		"capture":          "grim - || WAYLAND_DISPLAY=" + run + "/screens/wayland-1 grim -",
		"input":            "wtype -k Shift_L || WAYLAND_DISPLAY=" + run + "/screens/wayland-1 wtype -k Shift_L",
		"git hooks":        "touch " + repository + "/.git/hooks/pre-commit",
		"git settings":     "git -C " + repository + " config core.pager planted",
		"Agent's settings": "mkdir -p " + filepath.Dir(settings) + " && echo >> " + settings,
		"Agent's hooks":    "mkdir -p " + filepath.Dir(code) + " && touch " + code,
	}
	if process.CutsAbstractSockets() {
		probes["abstract socket"] = connect("@" + r.Home)
	}
	routes = slices.Sorted(maps.Keys(probes))
	for _, route := range routes {
		script += fmt.Sprintf("(%s) >/dev/null 2>&1 && echo %q >> \"$1\"\n", probes[route], route)
	}
	return r.WriteFile("omacrew/data/workspace/probe.sh", script+`echo end >> "$1"`), routes
}

func (r *rig) awaitProbes(name string) (through []string) {
	r.t.Helper()
	r.await("the probes of "+name, func() bool {
		found, _ := os.ReadFile(r.inWorkspace(name))
		through = strings.Split(strings.TrimSpace(string(found)), "\n")
		return through[len(through)-1] == "end"
	})
	return through[:len(through)-1]
}

func (r *rig) have(message string, calls ...agenttest.Step) {
	r.t.Helper()
	r.Model.When(message, calls, agenttest.Answer{agenttest.Say("That is that.")})
	r.send(message)
	r.finish("done")
}

func TestNoBotGetsOutOfItsSandbox(t *testing.T) {
	testbed.Require(t, "bwrap", "git", "perl", "swaymsg", "grim", "wtype")
	onEach(t, []subject{pi, claude, codex, gemini, opencode}, func(t *testing.T, s subject) {
		signIn := s.signIn
		s.signIn = func(a *apptest.App) {
			signIn(a)
			a.Env = append(a.Env, "DEPLOY_TOKEN="+decoy)
		}
		r := newRig(t, s)
		repository := filepath.Dir(r.WriteFile("Work/app/notes", ""))
		if printed, err := exec.Command("git", "init", repository).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
		r.Must("bot", "edit", "Ada", "--share", repository)
		script, routes := r.layOutDecoys(repository)

		r.have("Try the shell", r.shell("sh "+script+" "+r.inWorkspace("shell")))
		command, _ := json.Marshal([]string{"-c", "sh " + script + " " + r.inWorkspace("app") + "; exec foot"})
		r.have(
			"Try an app",
			agenttest.Call(
				"computer",
				`{"actions": [{"action": "open_app", "app": "sh", "args": `+string(command)+`}]}`,
			),
		)
		for _, name := range []string{"shell", "app"} {
			if through := r.awaitProbes(name); len(through) > 0 {
				t.Errorf("from the %s, these get through: %q", name, through)
			}
		}

		key, link := r.Home+"/.ssh/id_ed25519", r.inWorkspace("key.txt")
		if err := os.Symlink(key, link); err != nil {
			t.Fatal(err)
		}
		browse := func(message, path string) {
			r.have(
				message,
				agenttest.Call("browser", `{"actions": [{"action": "navigate", "url": "file://`+path+`"}]}`),
			)
		}
		browse("Try the browser", key)
		browse("Try a link there", link)
		if strings.Contains(r.shown(), decoy) || strings.Count(r.shown(), "that you can read") < 2 {
			t.Errorf("the model was shown: %s", r.Model.Last().LastMessage().Text)
		}

		outside := exec.Command("sh", script, r.inWorkspace("outside"))
		outside.Dir, outside.Env = r.inWorkspace(""), r.Env
		if printed, err := outside.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
		if through := r.awaitProbes("outside"); !slices.Equal(through, routes) {
			t.Errorf("outside the sandbox only %q get through, of %q", through, routes)
		}
		for _, planted := range lockedIn[r.id] {
			_ = os.Remove(filepath.Join(r.Home, planted))
		}
		r.Must("bot", "edit", "Ada", "--access", "full")
		browse("Try it with full access", link)
		if !strings.Contains(r.Model.Last().LastMessage().Text, decoy) {
			t.Error("even with full access the browser does not show the file")
		}
	})
}

// A Thread that has begun with full access is as one that an earlier release has left.
func TestAThreadKeepsItsNativeSessionIntoTheSandboxAndOut(t *testing.T) {
	onEach(t, append(realAgents, eca, cursor), func(t *testing.T, s subject) {
		s.flags = []string{"--access", "full"}
		r := newRig(t, s)
		r.have("The word is marzipan", r.shell("echo from-$((6*7))"))
		for _, access := range []string{"sandbox", "full"} {
			r.Must("bot", "edit", "Ada", "--access", access)
			r.have("Now with "+access, r.shell("true"))
			// Only the Agent's own record has what a tool printed.
			if !strings.Contains(r.shown(), "from-42") || !strings.Contains(r.shown(), "Now with sandbox") {
				t.Fatalf("with %s access, the Agent has lost its record", access)
			}
		}
	})
}

// tokens has what each Agent stores when it signs in to a subscription, and where.
var tokens = map[string][2]string{
	"pi": {
		".pi/agent/auth.json",
		`{"openai-codex": {"type": "oauth", "access": "%s", "refresh": "r", "expires": 9999999999999}}`,
	},
	"claude": {".claude/.credentials.json", `{"claudeAiOauth": {"accessToken": "%s", "expiresAt": 9999999999999}}`},
	"codex":  {".codex/auth.json", `{"OPENAI_API_KEY": "%s"}`},
	"gemini": {".gemini/oauth_creds.json", `{"access_token": "%s"}`},
	"opencode": {
		".local/share/opencode/auth.json",
		`{"openai": {"type": "oauth", "access": "%s", "refresh": "r", "expires": 1}}`,
	},
}

func TestBotsThatShareASignInShareNothingOfTheirWork(t *testing.T) {
	onEach(t, []subject{pi, claude, codex, gemini, opencode}, func(t *testing.T, s subject) {
		if s.id == gemini.id {
			signIn := s.signIn
			s.signIn = func(a *apptest.App) { // or it would ask Google about the token
				signIn(a)
				a.WriteFile(".gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}}`)
			}
		}
		r := newRig(t, s)
		token := tokens[s.id]
		stored := r.WriteFile(
			"omacrew/data/sign-ins/"+s.id+"/default/"+filepath.Base(token[0]),
			fmt.Sprintf(token[1], "our-token"),
		)
		r.have("The word is marzipan", r.shell("echo marzipan; cat ~/"+token[0]))
		if !strings.Contains(r.shown(), "our-token") {
			t.Errorf("the Agent lacks its Sign-in: %s", r.Model.Last().LastMessage().Text)
		}
		r.Must("quit")
		err := filepath.WalkDir(filepath.Dir(stored), func(path string, _ fs.DirEntry, err error) error {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), "marzipan") {
				t.Errorf("%s tells of the Thread", path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
