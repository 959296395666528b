package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/grant/granttest"
	"omacrew/computer/host/hosttest"
	"omacrew/data"
	"omacrew/store/bus"
)

// newSlowShell times out while it scans, and finds the plugin only at the third look. Until then it cannot enable that.
func newSlowShell(t *testing.T) (*Service, *hosttest.Host) {
	h := hosttest.NewHost(t)
	h.Program("omarchy-shell", `cd; echo >>looks
		case $(wc -l <looks) in
		1|2) echo omarchy-shell is not responding >&2; exit 1;;
		3) echo '[]';;
		*) touch found; echo '[{"id":"org.omacrew.status"}]';; esac`)
	h.Program("omarchy", `cd; test -e found || exit 1
		if [ "$2" = enable ]; then echo "[\"$3\"]"; else echo '[]'; fi >.config/omarchy/shell.json`)
	return &Service{config: Config{Bus: &bus.Bus{}, Session: h.Finder(), Control: "/bin/omacrewctl", Data: "/data"}}, h
}

func TestThePluginIsEnabledOnceTheShellHasFoundIt(t *testing.T) {
	s, _ := newSlowShell(t)
	states, err := s.Add(t.Context(), granttest.Person, Bar)
	if err != nil || !states[0].On || !(bar{s.desktop()}).isEnabled() {
		t.Errorf("adding gave %+v, %v", states, err)
	}
}

func TestAPluginThatThePersonClonedIsOnlySwitched(t *testing.T) {
	s, h := newSlowShell(t)
	folder := filepath.Join(h.Home, ".config/omarchy/plugins", pluginID)
	hosttest.WriteFile(t, filepath.Join(folder, "manifest.json"), "theirs")
	hosttest.WriteFile(t, filepath.Join(folder, "data/integration/Widget.qml"), data.BarWidget)
	if states, err := s.Add(t.Context(), granttest.Person, Bar); err != nil || !states[0].On {
		t.Errorf("adding gave %+v, %v", states, err)
	}
	if states, err := s.Remove(t.Context(), Bar); err != nil || states[0].On {
		t.Errorf("removing gave %+v, %v", states, err)
	}
	manifest, _ := os.ReadFile(filepath.Join(folder, "manifest.json"))
	if string(manifest) != "theirs" || exists(filepath.Join(folder, "Widget.qml")) {
		t.Errorf("the clone was changed, and has the manifest %q", manifest)
	}
}

// Omarchy refuses a plugin that has any symbolic link.
func TestTheSourcesAreAPluginWithTheSameWidget(t *testing.T) {
	const root = "../../.."
	manifest, err := os.ReadFile(filepath.Join(root, "manifest.json"))
	want := strings.Replace(data.BarManifest, `"Widget.qml"`, `"data/integration/Widget.qml"`, 1)
	if err != nil || string(manifest) != want {
		t.Errorf("the manifest is %s (%v), want %s", manifest, err, want)
	}
	err = filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && (entry.Name() == "_build" || entry.Name() == ".git") && entry.IsDir() {
			return filepath.SkipDir
		}
		if err == nil && entry.Type() == os.ModeSymlink {
			t.Errorf("%s is a link", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
