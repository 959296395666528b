package tray

import (
	"errors"
	"html"
	"log/slog"
	"sync/atomic"

	"github.com/godbus/dbus/v5"

	"omacrew/agents/control/client"
	"omacrew/agents/grant"
	"omacrew/computer/host/session"
)

const (
	itemInterface = "org.kde.StatusNotifierItem"
	itemPath      = "/StatusNotifierItem"
)

// item is the StatusNotifierItem. Its exported methods are those of the interface.
type item struct {
	conn       *dbus.Conn
	tray       *Tray
	properties *propertySet
	menu       *menu
	look       look
	// token is the bar's leave for the window to take the focus, given just before a click.
	token atomic.Pointer[string]
}

type look struct{ icon, status, tip string }

type pixmap struct {
	Width, Height int32
	Pixels        []byte
}

type toolTip struct {
	Icon        string
	Pixmaps     []pixmap
	Title, Text string
}

// iconName has no dot. Quickshell looks in IconThemePath through Qt, which would take the rest for a file's extension.
func iconName(state string) string { return "omacrew-" + state + "-symbolic" }

func exportItem(conn *dbus.Conn, tray *Tray) (_ *item, err error) {
	i := &item{conn: conn, tray: tray}
	i.token.Store(new(""))
	i.menu, err = exportMenu(conn, i.perform)
	if err != nil {
		return nil, err
	}
	of := dbus.MakeVariant
	i.properties, err = exportProperties(conn, itemPath, itemInterface, properties{
		"Category":          of("ApplicationStatus"),
		"Id":                of("omacrew"),
		"Title":             of("Omacrew"),
		"Status":            of(""),
		"IconName":          of(""),
		"AttentionIconName": of(iconName(string(client.NeedsYou))),
		"IconThemePath":     of(tray.config.IconDir),
		"IconPixmap":        of([]pixmap{}),
		"ToolTip":           of(toolTip{}),
		"ItemIsMenu":        of(false),
		"Menu":              of(dbus.ObjectPath(menuPath)),
	})
	return i, errors.Join(err, conn.ExportMethodTable(map[string]any{
		"Activate":                  i.Activate,
		"SecondaryActivate":         i.SecondaryActivate,
		"ProvideXdgActivationToken": i.ProvideXdgActivationToken,
		"ContextMenu":               i.ContextMenu,
		"Scroll":                    i.Scroll,
	}, itemPath, itemInterface))
}

func (i *item) show(o overview, flashing bool) (changed bool) {
	status, icon := "Active", iconName(string(o.State))
	switch {
	case flashing:
		icon = iconName("call")
	case o.State == client.NeedsYou:
		status = "NeedsAttention"
	case o.State == client.Idle && o.hideIdle:
		status = "Passive"
	}
	i.menu.show(i.tray.entries(o))
	next := look{icon, status, html.EscapeString(o.Summary)}
	if next == i.look {
		return false
	}
	i.look = next
	i.properties.update(properties{
		"IconName": dbus.MakeVariant(icon),
		"Status":   dbus.MakeVariant(status),
		"ToolTip":  dbus.MakeVariant(toolTip{Title: "Omacrew", Text: next.tip}),
	})
	i.announce()
	return true
}

func (i *item) announce() {
	// A signal fails only with the connection, which the Tray notices.
	_ = i.conn.Emit(itemPath, itemInterface+".NewIcon")
	_ = i.conn.Emit(itemPath, itemInterface+".NewStatus", i.look.status)
	_ = i.conn.Emit(itemPath, itemInterface+".NewToolTip")
}

// perform acts only for the person, since any program on the bus can send a click.
func (i *item) perform(sender dbus.Sender, a action) *dbus.Error {
	pid, err := session.Caller(i.conn, sender)
	if err == nil {
		err = grant.RefuseBots(pid)
	}
	if err == nil {
		err = a(grant.Process(i.tray.config.Desktop, pid), *i.token.Swap(new("")))
	}
	if err != nil {
		slog.Info("a click in the tray did nothing", "error", err)
		return dbus.MakeFailedError(err)
	}
	return nil
}

func (i *item) Activate(sender dbus.Sender, _, _ int32) *dbus.Error {
	to := client.Destination{Toggle: true}
	if requests, _ := i.tray.config.Store.Requests(); len(requests) > 0 { // if they cannot be read, the window says so
		to = client.Destination{Page: "inbox"}
	}
	return i.perform(sender, i.tray.opening(to))
}

func (i *item) SecondaryActivate(sender dbus.Sender, _, _ int32) *dbus.Error {
	return i.perform(sender, i.tray.pausing(!i.tray.config.Crew.Paused()))
}

func (i *item) ProvideXdgActivationToken(token string) *dbus.Error {
	i.token.Store(&token)
	return nil
}

func (i *item) ContextMenu(_, _ int32) *dbus.Error { return nil }
func (i *item) Scroll(int32, string) *dbus.Error   { return nil }
