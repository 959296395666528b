package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"pgregory.net/rapid"

	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
	"omacrew/store/bus"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// keysRig is a Service on a stand-in for Hyprland, whose configuration has the content “mine”.
type keysRig struct {
	*Service
	t            *testing.T
	hyprland     *hosttest.Hyprland
	theirs, ours string
}

const mine = "mine\r\nwithout an end"

func newKeysRig(t *testing.T, in hosttest.Syntax, extension string) *keysRig {
	h := hosttest.NewHyprland(t, in)
	folder := filepath.Join(h.Home, ".config/hypr")
	r := &keysRig{t: t, hyprland: h, theirs: folder + "/hyprland" + extension, ours: folder + "/omacrew" + extension}
	hosttest.WriteFile(t, r.theirs, mine)
	r.Service = &Service{
		config: Config{Bus: &bus.Bus{}, Session: h.Finder(), Control: "/opt/it's #1/omacrewctl", Data: "/data"},
	}
	return r
}

func (r *keysRig) read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func (r *keysRig) add() State {
	r.t.Helper()
	states, err := r.Add(r.t.Context(), granttest.Person, Keys)
	if err != nil || !states[0].On {
		r.t.Fatalf("adding gave %+v, %v", states, err)
	}
	return states[0]
}

func (r *keysRig) bind(bindings ...hosttest.Binding) {
	r.hyprland.Change(func(s *hosttest.HyprlandState) { s.Bindings = bindings })
}

func (r *keysRig) expectUntouched() {
	r.t.Helper()
	if r.read(r.theirs) != mine || exists(r.ours) {
		r.t.Errorf("their file has %q, and ours %q", r.read(r.theirs), r.read(r.ours))
	}
}

func TestKeysThatAreBoundStayThePersons(t *testing.T) {
	for extension, in := range map[string]hosttest.Syntax{".lua": hosttest.Lua, ".conf": hosttest.Hyprlang} {
		r := newKeysRig(t, in, extension)
		r.bind(
			hosttest.Binding{Modmask: 72, Key: "a"},
			hosttest.Binding{Modmask: 72, Keycode: 53},
			hosttest.Binding{Modmask: 64, Key: "Q"},
			hosttest.Binding{Modmask: 72, Key: "I", Description: describedAs + "Inbox"},
		)
		r.add()
		if note := r.add().Note; !strings.HasSuffix(note, ": Super+Alt+A, Super+Alt+X") {
			t.Errorf("the note is %q", note)
		}
		for command, want := range map[string]bool{"' toggle": false, "stop": false, " ask": true, "--page inbox": true} {
			if strings.Contains(r.read(r.ours), command) != want {
				t.Errorf("%q is bound: %t\n%s", command, !want, r.read(r.ours))
			}
		}
		if count := strings.Count(r.read(r.theirs), "/.config/hypr/omacrew"+extension); count != 1 {
			t.Errorf("their file has become %q", r.read(r.theirs))
		}

		r.bind(hosttest.Binding{Modmask: 72, Key: "P"})
		r.yieldKeys(t.Context())
		if now := r.read(r.ours); strings.Contains(now, "pause") || !strings.Contains(now, "' toggle") {
			t.Errorf("after the person's keys changed, ours are\n%s", now)
		}

		if _, err := r.Remove(t.Context(), Keys); err != nil {
			t.Fatal(err)
		}
		r.expectUntouched()
	}
}

func TestKeysThatHyprlandRefusesAreTakenOutAgain(t *testing.T) {
	r := newKeysRig(t, hosttest.Hyprlang, ".conf")
	r.hyprland.Change(func(s *hosttest.HyprlandState) {
		s.OnReload = func(s *hosttest.HyprlandState) {
			s.ConfigErrors = []string{"a mistake of the person's"}
			if exists(r.ours) {
				s.ConfigErrors = append(s.ConfigErrors, "invalid field float")
			}
		}
	})
	_, err := r.Add(t.Context(), granttest.Person, Keys)
	if err == nil || !strings.HasSuffix(err.Error(), "invalid field float") {
		t.Errorf("adding gave %v", err)
	}
	r.expectUntouched()
}

func TestTheLuaFileRunsOurCommandsAsTheyAre(t *testing.T) {
	r := newKeysRig(t, hosttest.Lua, ".lua")
	r.add()
	state := lua.NewState()
	defer state.Close()
	err := state.DoString(`
		bound = {}
		os.getenv = function() return ` + luaString(r.hyprland.Home) + ` end
		hl = {
			bind = function(key, command) bound[key] = command end,
			dsp = { exec_cmd = function(command) return command end },
			window_rule = function(rule) floats = rule.float and rule.match.title end,
		}` + strings.TrimPrefix(r.read(r.theirs), mine) + `
		result = bound["SUPER + ALT + Q"] .. " for " .. floats`)
	const want = `'/opt/it'\''s #1/omacrewctl' ask for ^Quick Ask$`
	if got := state.GetGlobal("result").String(); err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestTakingOurLineOutGivesBackTheSameBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"\n", "\r\n", "bind = a", " ", "# é", "\uFEFF"}))
		before := strings.Join(pieces.Draw(t, "before"), "")
		added := withLine(before, "source = ours # "+includeNote)
		if back := withoutLine(added); back != before {
			t.Fatalf("%q came back as %q", added, back)
		}
		if later := withLine(added, "later"); withoutLine(later) != withLine(before, "later") {
			t.Fatalf("%q came back as %q", later, withoutLine(later))
		}
	})
}
