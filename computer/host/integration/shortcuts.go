package integration

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"omacrew/computer/host/compositor"
	"omacrew/data"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
)

const (
	// superAlt is the modifiers of every shortcut, as Hyprland lists them.
	superAlt = 64 | 8
	// describedAs begins the description of each, by which ours are told from the person's.
	describedAs = "Omacrew · "
)

// shortcut is a key binding that we would like to have.
type shortcut struct {
	key string
	// keycode is the key's place in the US layout, since a binding may name that instead.
	keycode int
	title   string
	// arguments are those of omacrewctl, for a shell. Needs names a program without which they are of no use.
	arguments, needs string
}

func (s shortcut) String() string { return "Super+Alt+" + s.key }

func (d desktop) shortcuts() []shortcut {
	all := []shortcut{
		{"A", 38, i18n.T("Show or hide the window"), "toggle", ""},
		{"Q", 24, i18n.T("Quick Ask"), "ask", ""},
		{"R", 27, i18n.T("Ask about a part of the screen"), "ask --region", "slurp"},
		{"I", 31, i18n.T("Inbox"), "open --page inbox", ""},
		{
			"O",
			32,
			i18n.T("Thread in this folder"),
			`open --folder "$(omarchy-cmd-terminal-cwd)"`,
			"omarchy-cmd-terminal-cwd",
		},
		{"X", 53, i18n.T("Stop the latest Thread"), "stop --latest", ""},
		{"P", 33, i18n.T("Pause or resume all Bots"), "pause toggle", ""},
	}
	return slices.DeleteFunc(all, func(s shortcut) bool { return s.needs != "" && !d.has(s.needs) })
}

// isTakenBy counts a binding in any submap, since some apply in all.
func (s shortcut) isTakenBy(bindings []compositor.Binding) bool {
	return slices.ContainsFunc(bindings, func(b compositor.Binding) bool {
		sameKey := strings.EqualFold(b.Key, s.key) || b.Keycode == s.keycode ||
			strings.HasSuffix(b.Key, fmt.Sprint("code:", s.keycode))
		return b.Modifiers == superAlt && sameKey && !strings.HasPrefix(b.Description, describedAs)
	})
}

// syntax is one of Hyprland's two languages of configuration.
type syntax struct {
	extension, comment string
	// include takes the path of our file, which may begin with “~/”.
	include func(path string) string
	bind    func(key, description, command string) string
	// float takes patterns for a window's class and title.
	float func(class, title string) string
}

var luaSyntax = syntax{
	extension: ".lua",
	comment:   "--",
	// The same configuration also works on a computer that lacks our file.
	include: func(path string) string {
		file := luaString(path)
		if below, inHome := strings.CutPrefix(path, "~"); inHome {
			file = `os.getenv("HOME") .. ` + luaString(below)
		}
		return fmt.Sprintf(`do local keys = loadfile(%s); if keys then keys() end end`, file)
	},
	bind: func(key, description, command string) string {
		return fmt.Sprintf(`hl.bind("SUPER + ALT + %s", hl.dsp.exec_cmd(%s), { description = %s })`,
			key, luaString(command), luaString(description))
	},
	float: func(class, title string) string {
		return fmt.Sprintf(`hl.window_rule({ match = { class = %s, title = %s }, float = true, center = true })`,
			luaString(class), luaString(title))
	},
}

// hyprlangText keeps text from beginning a comment, and hyprlangField from ending a field too.
var (
	hyprlangText  = strings.NewReplacer("#", "##")
	hyprlangField = strings.NewReplacer("#", "##", ",", " ")
)

var hyprlangSyntax = syntax{
	extension: ".conf",
	comment:   "#",
	include:   func(path string) string { return "source = " + hyprlangText.Replace(path) },
	bind: func(key, description, command string) string {
		return fmt.Sprintf("bindd = SUPER ALT, %s, %s, exec, %s",
			key, hyprlangField.Replace(description), hyprlangText.Replace(command))
	},
	float: func(class, title string) string {
		title = strings.ReplaceAll(title, ",", ".")
		return fmt.Sprintf("windowrule = float on, center on, match:class %s, match:title %s",
			class, hyprlangText.Replace(title))
	},
}

// shortcutsFile is our file of configuration, with those shortcuts and the rule for Quick Ask's window.
func (d desktop) shortcutsFile(in syntax, shortcuts []shortcut) string {
	lines := []string{
		in.comment + " " + d.mark(),
		in.comment + " Changes here are lost. A key that you bind in your own files is left out at Omacrew's next start.",
	}
	omacrewctl := shellLine(d.command(d.Control))
	for _, s := range shortcuts {
		lines = append(lines, in.bind(s.key, describedAs+plain.Label(s.title), omacrewctl+" "+s.arguments))
	}
	exactly := func(text string) string { return "^" + regexp.QuoteMeta(text) + "$" }
	lines = append(lines, in.float(exactly(data.AppID), exactly(i18n.T("Quick Ask"))))
	return strings.Join(lines, "\n") + "\n"
}
