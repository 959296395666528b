package uitest

import (
	"path/filepath"

	"github.com/godbus/dbus/v5"

	"omacrew/computer/computertest"
)

// accessibilityServices lets the bus find the registry, whose own path differs between Arch and Debian.
const accessibilityServices = "<servicedir>/usr/share/dbus-1/accessibility-services</servicedir>"

const (
	registry     = "org.a11y.atspi.Registry"
	registryPath = "/org/a11y/atspi/registry"
)

// startBus runs a bus and names it in the desktop's environment.
func (d *Desktop) startBus(variable, name string, services ...string) (address string) {
	d.t.Helper()
	socket := filepath.Join(d.dir, name)
	d.env = append(d.env, variable+"=unix:path="+socket)
	return computertest.StartBus(d.t, d.Env(), socket, services...)
}

// startBuses starts the session bus and the accessibility bus, and listens to the second.
func (d *Desktop) startBuses() {
	d.t.Helper()
	d.startBus("DBUS_SESSION_BUS_ADDRESS", "bus")
	address := d.startBus("AT_SPI_BUS_ADDRESS", "a11y", accessibilityServices)

	var err error
	d.bus, err = dbus.Connect(address, dbus.WithSignalHandler(d.events))
	d.check("connect to the accessibility bus", err)
	d.t.Cleanup(func() { d.bus.Close() })
	d.check("listen to the accessibility bus", d.bus.AddMatchSignal())
	// GTK sends no events until somebody has asked for them.
	for _, events := range []string{"object:", "window:"} {
		call := d.bus.Object(registry, registryPath).Call(registry+".RegisterEvent", 0, events, []string{}, "")
		d.check("ask the registry of at-spi2-core for events", call.Err)
	}
}

// doorbell reduces any number of signals to the news that there were some.
type doorbell chan struct{}

// DeliverSignal implements [dbus.SignalHandler].
func (b doorbell) DeliverSignal(_, _ string, _ *dbus.Signal) {
	select {
	case b <- struct{}{}:
	default:
	}
}
