// Package uitest drives a real window as a person would, on a desktop of its own.
//
// A headless Sway stands in for the Host. The program under test runs on it as a separate process, with the
// environment of [Desktop.Env]. Tests read it through its accessibility tree and its pixels, and work it with a
// real keyboard and pointer. They must run under [testbed.Main].
//
// Every method fails the test when it cannot do its job, so call them from the test's own goroutine.
package uitest

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
	"omacrew/computer/process"
	"omacrew/computer/sway"
	"omacrew/computer/wayland"
)

const outputName = "HEADLESS-1"

const swayConfig = `
xwayland disable
swaybg_command -
swaynag_command -
default_border none
default_floating_border none
default_orientation horizontal
focus_follows_mouse no
# A program that is slow to read a key's release must not repeat the key.
input * repeat_rate 0
exec echo "$WAYLAND_DISPLAY" >&3
`

// gtkSettings keeps widgets from moving under the pointer and pictures from depending on the moment.
const gtkSettings = `[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-font-name=Cantarell 11
gtk-decoration-layout=:close
`

// Desktop has one output. A lone window fills it, and several share it side by side, the newest on the right.
type Desktop struct {
	t        testing.TB
	dir      string
	env      []string
	patience time.Duration

	sway     *sway.Client
	wayland  *wayland.Conn
	output   *wayland.Output
	pointer  *wayland.Pointer
	keyboard *wayland.Keyboard

	bus    *dbus.Conn
	events doorbell
	kinds  sync.Map // by object
}

// NewDesktop starts a desktop that ends with the test. Start programs on it afterwards, so that they end first.
func NewDesktop(t testing.TB, width, height int) *Desktop {
	t.Helper()
	d := &Desktop{t: t, dir: testbed.Dir(t), patience: testbed.Patience, events: make(doorbell, 1)}
	d.prepareEnvironment()
	d.startBuses()
	d.startSway()
	d.Resize(width, height)
	return d
}

// Env returns the whole environment for a program on this desktop, with a HOME of the desktop's own.
func (d *Desktop) Env() []string { return slices.Clone(d.env) }

func (d *Desktop) prepareEnvironment() {
	d.t.Helper()
	home := filepath.Join(testbed.Dir(d.t), "home") // no Bot may have a folder that lies in the runtime folder
	d.check("make a home", os.Mkdir(home, 0o700))
	d.writeFile("xdg/gtk-4.0/settings.ini", gtkSettings)
	d.env = []string{
		"HOME=" + home, "XDG_RUNTIME_DIR=" + d.dir, "XDG_CONFIG_DIRS=" + filepath.Join(d.dir, "xdg"),
		"XDG_SESSION_TYPE=wayland", "LANG=C.UTF-8", "SHELL=/bin/sh", "TZ=UTC",
		"GDK_BACKEND=wayland", "GDK_DISABLE=gl,vulkan", "GSK_RENDERER=cairo", "GTK_A11Y=atspi",
		"GDK_DEBUG=no-portals", "ADW_DISABLE_PORTAL=1", "GSETTINGS_BACKEND=memory",
	}
	for _, inherited := range []string{"PATH", "XDG_DATA_DIRS"} {
		if value, set := os.LookupEnv(inherited); set {
			d.env = append(d.env, inherited+"="+value)
		}
	}
}

func (d *Desktop) swaySocket() string { return filepath.Join(d.dir, "sway") }

func (d *Desktop) startSway() {
	d.t.Helper()
	display := computertest.StartSway(
		d.t, append(d.Env(), "SWAYSOCK="+d.swaySocket()), d.writeFile("sway.conf", swayConfig),
	)
	d.env = append(d.env, "WAYLAND_DISPLAY="+display, "SWAYSOCK="+d.swaySocket())

	var err error
	d.sway, err = sway.Dial(d.swaySocket())
	d.check("connect to Sway's IPC", err)
	d.t.Cleanup(func() { d.sway.Close() })
	d.wayland, err = wayland.Dial(d.t.Context(), filepath.Join(d.dir, display))
	d.check("connect to Sway", err)
	d.t.Cleanup(d.wayland.Close)
	d.keyboard, err = d.wayland.NewKeyboard(d.t.Context())
	d.check("add a keyboard", err)
}

// Resize changes the size of the output. Windows follow in their own time.
func (d *Desktop) Resize(width, height int) {
	d.t.Helper()
	d.check("resize the desktop", d.sway.Run(fmt.Sprintf("output %s mode %dx%d", outputName, width, height)))
	output, err := d.wayland.AwaitOutput(d.t.Context(), outputName, image.Pt(width, height))
	d.check("resize the desktop", err)
	// A pointer is made for one size. The new one comes first, so that the seat is never without one.
	pointer, err := output.NewPointer(d.t.Context())
	d.check("add a pointer", err)
	if d.output != nil {
		d.pointer.Close()
		d.output.Close()
	}
	d.output, d.pointer = output, pointer
}

// Start runs a program on the desktop, with more variables, until the test ends.
func (d *Desktop) Start(env []string, args ...string) *process.Process {
	d.t.Helper()
	testbed.Require(d.t, args[0])
	program, err := process.Start(process.Spec{Args: args, Env: append(d.Env(), env...)})
	d.check("start "+args[0], err)
	d.t.Cleanup(program.Stop)
	return program
}

func (d *Desktop) writeFile(name, content string) (path string) {
	d.t.Helper()
	path = filepath.Join(d.dir, name)
	d.check("write "+name, os.MkdirAll(filepath.Dir(path), 0o700))
	d.check("write "+name, os.WriteFile(path, []byte(content), 0o600))
	return path
}
