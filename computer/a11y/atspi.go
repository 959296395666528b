package a11y

import "github.com/godbus/dbus/v5"

const (
	propertiesInterface  = "org.freedesktop.DBus.Properties"
	accessibleInterface  = "org.a11y.atspi.Accessible"
	actionInterface      = "org.a11y.atspi.Action"
	applicationInterface = "org.a11y.atspi.Application"
	componentInterface   = "org.a11y.atspi.Component"
	editableInterface    = "org.a11y.atspi.EditableText"
	selectionInterface   = "org.a11y.atspi.Selection"
	tableInterface       = "org.a11y.atspi.Table"
	textInterface        = "org.a11y.atspi.Text"
	valueInterface       = "org.a11y.atspi.Value"
)

// object addresses a widget. App is a connection's unique name, which the bus never gives out again.
type object struct {
	App  string
	Path dbus.ObjectPath
}

const rootPath = "/org/a11y/atspi/accessible/root"

var (
	// desktop has the apps for children, and they have their windows.
	desktop   = object{"org.a11y.atspi.Registry", rootPath}
	busDaemon = object{"org.freedesktop.DBus", "/org/freedesktop/DBus"}
)

// exists is false for the ways in which AT-SPI says "no object".
func (o object) exists() bool { return o.App != "" && o.Path != "/org/a11y/atspi/null" }

// windowCoordinates is the only kind that a Wayland app knows.
const windowCoordinates uint32 = 1

type relation struct {
	Kind    uint32
	Targets []object
}

const labelledBy = 2

// states is a set of bits.
type states []uint32

const (
	stateChecked         = 4
	stateDefunct         = 6
	stateEditable        = 7
	stateExpandable      = 9
	stateExpanded        = 10
	stateHorizontal      = 14
	stateModal           = 16
	stateMultiselectable = 18
	statePressed         = 20
	stateSelectable      = 22
	stateSelected        = 23
	stateSensitive       = 24
	stateShowing         = 25
	stateIndeterminate   = 32
	stateRequired        = 33
	stateInvalid         = 36
	stateReadOnly        = 43
)

func (s states) has(state int) bool { return state/32 < len(s) && s[state/32]>>(state%32)&1 == 1 }
