package computer

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// ScreenEnvironment provisions the Screen of a Bot with full access, and returns the variables that put a program of its
// shell there.
func (c *Computer) ScreenEnvironment(ctx context.Context, bot string) (env []string, err error) {
	err = c.onScreen(ctx, bot, func(ctx context.Context, s *screen) error {
		env = slices.DeleteFunc(s.outsideEnvironment(), func(variable string) bool {
			name, _, _ := strings.Cut(variable, "=")
			return name == "PATH" || name == "LANG" || name == "SHELL" // the shell's own are as good
		})
		return s.buses.forOwnPrograms(ctx)
	})
	return env, err
}

// generalPrograms run whatever they are given, so no desktop entry makes them graphical, not even "python3 -mapp".
var generalPrograms = regexp.MustCompile(
	`^(env|(ba|da|z|fi)?sh|python[0-9.]*|perl|ruby|node|java|flatpak|snap|sudo|pkexec|git|ssh)$`,
)

// GraphicalPrograms lists the installed programs that the visible desktop entries in these data folders start.
func (c Config) GraphicalPrograms(dataDirs []string) (programs []string) {
	for _, data := range dataDirs {
		for _, entry := range entriesIn(data) {
			if name := entry.graphicalProgram(); name != "" && !generalPrograms.MatchString(name) {
				programs = append(programs, name)
			}
		}
	}
	slices.Sort(programs)
	return c.Installed(slices.Compact(programs))
}

// Installed keeps the programs that are on the PATH for apps.
func (c Config) Installed(programs []string) []string {
	return slices.DeleteFunc(slices.Clone(programs), func(name string) bool { return !c.installed(name) })
}

// graphicalProgram is empty unless the command is a program with nothing but options and field codes. Any other word
// may be the real app, as in "flatpak run org.example.App".
func (e desktopEntry) graphicalProgram() string {
	if e.Terminal || e.NoDisplay || e.Hidden {
		return ""
	}
	words, err := shlex.Split(valueEscapes.Replace(e.Exec))
	if err != nil || len(words) == 0 {
		return ""
	}
	for _, word := range words[1:] {
		if isFieldCode := len(word) == 2 && word[0] == '%'; !isFieldCode && !strings.HasPrefix(word, "-") {
			return ""
		}
	}
	return filepath.Base(words[0])
}
