package tray

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/control/client"
	"omacrew/data"
)

func TestEachStateHasAnIconThatQuickshellFinds(t *testing.T) {
	icons, err := data.UnpackIcons(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, state := range []client.State{client.Idle, client.Working, client.Attached, client.NeedsYou, client.Paused, "call"} {
		name := iconName(string(state))
		if _, err := os.Stat(filepath.Join(icons, name+".svg")); err != nil || strings.Contains(name, ".") {
			t.Errorf("the icon %q: %v", name, err)
		}
	}
}
