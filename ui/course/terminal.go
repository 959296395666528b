package course

import (
	"os"
	"path/filepath"

	"github.com/diamondburned/gotk4/pkg/gio/v2"

	"omacrew/agents/control/client"
	"omacrew/ui/adw"
	"omacrew/ui/launcher"
	"omacrew/ui/view"
)

// Terminal opens the Thread that a pane shows in the person's terminal, and has a banner for as long as it is there.
type Terminal struct {
	banner adw.Banner
	open   *gio.SimpleAction
	thread string
}

// NewTerminal adds the actions "terminal" and "take-back" to a group.
func NewTerminal(views *view.Context, services Services, banner adw.Banner, actions gio.ActionMapper) *Terminal {
	t := &Terminal{banner: banner}
	t.open = view.Action(actions, "terminal", func() {
		thread := t.thread
		views.Do(banner, func() error {
			if err := services.Terminals.Check(thread); err != nil {
				return err
			}
			return launch(thread)
		})
	})
	view.Action(actions, "take-back", func() {
		thread := t.thread
		views.Do(banner, func() error { return services.Terminals.TakeBack(thread) })
	})
	return t
}

// Show follows the pane. The Thread is empty for one that cannot be opened.
func (t *Terminal) Show(thread string, isInTerminal bool) {
	t.thread = thread
	t.open.SetEnabled(thread != "" && !isInTerminal)
	t.banner.SetRevealed(isInTerminal)
}

func launch(thread string) error {
	program, err := client.Sibling("omacrewctl")
	if err != nil {
		return err
	}
	command := []string{program, "thread", "terminal", "--hold", thread}
	if home := os.Getenv("OMACREW_HOME"); home != "" { // which a terminal that is already running would not get from us
		home, _ = filepath.Abs(home)
		command = append([]string{"env", "OMACREW_HOME=" + home}, command...)
	}
	return launcher.Terminal("/", command...)
}
