// Package layout checks the shape of the checkout: the rules for imports in docs/architecture.md, and the lock files.
package layout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers runs from top to bottom. A package belongs to the longest entry that is a prefix of its path. It may
// import packages of lower layers, and its own subpackages within its layer.
var layers = [][]string{
	{"cmd", "agents/agenttest/tour", "agents/agenttest/apptest", "agents/agenttest/conformance"},
	{"ui"},
	{"ui/plugins"},
	{"ui/plugins/skills", "ui/plugins/services", "ui/plugins/slack"},
	{"ui/plugins/recipients"},
	{"ui/quickask", "ui/sidebar", "ui/team", "ui/thread", "ui/search", "ui/schedules", "ui/desktop", "ui/morning"},
	{"ui/receipt", "ui/course"},
	{"ui/composer", "ui/screen", "ui/inbox", "ui/manage", "ui/preferences", "ui/review"},
	{"ui/setup", "ui/passwords", "ui/decide", "ui/picker"},
	{"ui/panetest"},
	{"ui/diffview"},
	{"ui/files", "ui/prose", "ui/uitest"},
	{"ui/view"},
	{
		"ui/adw",
		"ui/markdown",
		"ui/theme",
		"ui/avatar",
		"ui/dictation",
		"ui/launcher",
		"ui/tray",
		"ui/notify",
		"ui/activation",
	},
	{"agents/app"},
	{"agents/control"},
	{"agents/tools", "agents/backup", "agents/disk"},
	{"agents/schedule", "agents/plugins", "agents/slack", "agents/passwords"},
	{"agents/plugins/skills", "agents/plugins/accounts", "agents/plugins/mcpconfig", "agents/plugins/toolschema"},
	{"agents/plugins/accounts/oauth", "agents/plugins/accounts/providers"},
	{"agents/plugins/secrets"},
	{"agents/agenttest/crewtest"},
	{"agents/app/core"},
	{"agents/team", "agents/boundary"},
	{"agents/fork", "agents/terminal"},
	{"agents/bots", "agents/receipt", "agents/workspace/commit"},
	{"agents/workspace/changes"},
	{"agents/budget", "agents/help", "agents/workspace"},
	{"agents/crew", "agents/workspace/undo", "agents/workspace/paths"},
	{"agents/launch", "agents/transcript", "agents/workspace/snapshot", "agents/workspace/diff"},
	{"agents/roster", "agents/inbox", "agents/prefs", "agents/prompt", "agents/news"},
	{"agents/access"},
	{"agents/signin", "agents/tripwire", "agents/freedom"},
	{"agents/agenttest/ecastandin", "agents/agenttest/cursorstandin"},
	{"agents/agenttest"},
	{"agents/driver/pi", "agents/driver/acp", "agents/driver/eca"},
	{"agents/driver/jsonrpc", "agents/driver/program", "agents/mcpfit", "agents/driver/mcphttp"},
	{"agents/driver/stdio", "agents/cause"},
	{"agents"},
	{"computer/host"},
	{"computer/host/desktop", "computer/host/input", "computer/host/integration"},
	{"computer/host/awake", "computer/host/scope"},
	{"computer/host/hosttest"},
	{"computer/host/compositor", "computer/host/notification"},
	{"computer/host/session", "computer/host/verb"},
	{"computer/act", "computer/webtasks"},
	{"computer"},
	{"computer/computertest"},
	{"computer/sway", "computer/wayland", "computer/browser", "computer/a11y"},
	{"computer/sandbox", "computer/pty"},
	{"agents/grant/granttest"},
	{"agents/grant"},
	{"computer/accept", "computer/delay", "computer/vision", "computer/outline", "computer/process", "vnc"},
	{"store", "store/bus", "agents/control/client"},
	{
		"store/setting",
		"store/picture",
		"agents/choices",
		"agents/mention",
		"agents/mailbox",
		"agents/alarm",
		"agents/schedule/when",
	},
	{"resources/userpath", "agents/roles"},
	{"resources", "data", "build-aux"},
}

// testOnly holds scripted behaviour and test rigs, which the product must not link.
var testOnly = []string{
	"agents/agenttest",
	"agents/grant/granttest",
	"agents/alarm/alarmtest",
	"ui/uitest",
	"ui/panetest",
	"ui/markdown/markdowntest",
	"computer/computertest",
	"computer/host/hosttest",
	"build-aux",
}

func within(pkg, root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") }

func withinAny(pkg string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return within(pkg, root) })
}

func layerOf(pkg string) int {
	layer, longest := -1, 0
	for i, roots := range layers {
		for _, root := range roots {
			if within(pkg, root) && len(root) > longest {
				layer, longest = i, len(root)
			}
		}
	}
	return layer
}

// graph maps each of our packages to a list field of `go list`, with our module's name taken off.
func graph(t *testing.T, field string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "omacrew/...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), "omacrew/", "./")) {
		paths := strings.Fields(line)
		packages[strings.TrimPrefix(paths[0], "./")] = paths[1:]
	}
	return packages
}

func ours(paths []string) (packages []string) {
	for _, path := range paths {
		if pkg, ok := strings.CutPrefix(path, "./"); ok {
			packages = append(packages, pkg)
		}
	}
	return packages
}

func TestImportsRunDownward(t *testing.T) {
	for pkg, imports := range graph(t, "Imports") {
		if layerOf(pkg) < 0 {
			t.Errorf("%s has no place in the layout", pkg)
		}
		for _, imported := range ours(imports) {
			if from, to := layerOf(pkg), layerOf(imported); to < from || to == from && !within(imported, pkg) {
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			}
		}
	}
}

func TestOnlyTheWindowImportsGTK(t *testing.T) {
	for pkg, dependencies := range graph(t, "Deps") {
		gtk := slices.ContainsFunc(dependencies, func(path string) bool { return strings.Contains(path, "gotk4") })
		if gtk && !withinAny(pkg, "ui", "cmd/omacrew") {
			t.Errorf("%s depends on gotk4", pkg)
		}
	}
}

// shared are the small packages that both programs use. None of them needs cgo.
var shared = []string{
	"agents/choices", "agents/schedule/when", "store/setting", "resources/i18n", "resources/plain", "resources/xdg",
	"agents/roles",
}

func TestProgramsLinkOnlyWhatTheyShould(t *testing.T) {
	dependencies := graph(t, "Deps")
	if len(dependencies["cmd/omacrew"]) == 0 || len(dependencies["cmd/omacrewctl"]) == 0 {
		t.Fatal("go list did not find both programs")
	}
	for _, pkg := range ours(dependencies["cmd/omacrew"]) {
		if withinAny(pkg, testOnly...) {
			t.Errorf("omacrew links %s, which is for tests", pkg)
		}
	}
	for _, pkg := range ours(dependencies["cmd/omacrewctl"]) {
		if !withinAny(pkg, "agents/control/client", "computer/process") && !withinAny(pkg, shared...) {
			t.Errorf("omacrewctl links %s", pkg)
		}
	}
	for _, pkg := range ours(dependencies["agents/control/client"]) {
		if !withinAny(pkg, shared...) {
			t.Errorf("the client imports %s", pkg)
		}
	}
}
