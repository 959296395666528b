package computer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"omacrew/computer/a11y"
	"omacrew/computer/browser"
	"omacrew/computer/sandbox"
)

// Bots says what each Bot may reach. A Thread may be empty, for what all of a Bot's have in common. Its methods may wait
// for the disk.
type Bots interface {
	// Sandbox is where the Bot's apps run, and Files has the part of that which the browser may show and upload. Both
	// are nil for a Bot with full access.
	Sandbox(bot, thread string) (*sandbox.Box, error)
	Files(bot, thread string) (*sandbox.Box, error)
	// BrowserProfile is the folder of the Bot's own, or empty if it uses the shared one.
	BrowserProfile(bot string) (string, error)
}

// unconfined gives every Bot full access.
type unconfined struct{}

func (unconfined) Sandbox(string, string) (*sandbox.Box, error) { return nil, nil }
func (unconfined) Files(string, string) (*sandbox.Box, error)   { return nil, nil }
func (unconfined) BrowserProfile(string) (string, error)        { return "", nil }

// Passwords has those that the person has stored for Bots. Its methods may wait for the disk or the keyring.
type Passwords interface {
	For(bot string) ([]browser.StoredPassword, error)
	// Get fails, in words for the model, unless the Bot has one of that name.
	Get(ctx context.Context, bot, name string) (browser.Password, error)
}

type noPasswords struct{}

func (noPasswords) For(string) ([]browser.StoredPassword, error) { return nil, nil }

func (noPasswords) Get(context.Context, string, string) (browser.Password, error) {
	return browser.Password{}, errors.New("no password is stored")
}

// botSockets is where the buses of one Bot listen.
type botSockets struct{ dir string }

// socketsOf names the folder by a digest, which keeps the paths short enough for sockets.
func (c Config) socketsOf(bot string) botSockets {
	return botSockets{c.runtimeFile(fmt.Sprintf("bot-%.6x", sha256.Sum256([]byte(bot))))}
}

// The sandbox writes to runtime, where its session bus is, and only connects in accessibility. It sees nothing else.
func (s botSockets) runtime() string          { return filepath.Join(s.dir, "run") }
func (s botSockets) accessibility() string    { return filepath.Join(s.dir, "a11y") }
func (s botSockets) insideBus() string        { return filepath.Join(s.runtime(), "bus") }
func (s botSockets) outsideBus() string       { return filepath.Join(s.dir, "bus") }
func (s botSockets) accessibilityBus() string { return filepath.Join(s.accessibility(), "bus") }

func (s botSockets) make() error {
	return errors.Join(os.MkdirAll(s.runtime(), 0o700), os.MkdirAll(s.accessibility(), 0o700))
}

// busVariables lead an app to a session bus and to the Bot's accessibility bus.
func (s botSockets) busVariables(sessionBus string) []string {
	return append(
		a11y.Environment(busAddress(s.accessibilityBus())),
		"DBUS_SESSION_BUS_ADDRESS="+busAddress(sessionBus),
	)
}

// Furnish gives a Bot's sandbox the display, a runtime folder and its buses. Those start with its first window.
func (c Config) Furnish(box *sandbox.Box, bot string) error {
	sockets := c.socketsOf(bot)
	if err := sockets.make(); err != nil {
		return err
	}
	if _, err := box.Give(sockets.runtime()); err != nil {
		return err
	}
	box.Show(sockets.accessibility())
	box.Show(c.Display())
	box.Env = append(box.Env, sockets.busVariables(sockets.insideBus())...)
	box.Env = append(box.Env, "XDG_RUNTIME_DIR="+sockets.runtime(), "WAYLAND_DISPLAY="+c.Display(),
		"XDG_SESSION_TYPE=wayland", "ELECTRON_OZONE_PLATFORM_HINT=wayland")
	return nil
}

// Dismiss is [Computer.Release] for a Bot that has no programs left, and also removes what [Config.Furnish] has made.
func (c *Computer) Dismiss(bot string) {
	c.Release(bot)
	_ = os.RemoveAll(c.config.socketsOf(bot).dir) // what stays goes when the app ends
}
