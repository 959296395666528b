package compositor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math"
	"net"
	"slices"
	"time"

	"omacrew/computer/host/session"
)

const (
	hyprlandTimeout = 10 * time.Second
	// maxHyprlandReply is the most bytes that are read of one reply.
	maxHyprlandReply = 32 << 20
)

// Hyprland is reached over its socket.
type Hyprland struct{ Session session.Session }

// Name implements [Compositor].
func (Hyprland) Name() string { return "Hyprland" }

// Request sends one request, such as “j/clients”. It writes at once, since an idle connection freezes Hyprland.
func (h Hyprland) Request(ctx context.Context, request string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, hyprlandTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(
		ctx, "unix", h.Session.Runtime("hypr", h.Session.Get("HYPRLAND_INSTANCE_SIGNATURE"), ".socket.sock"),
	)
	var reply []byte
	if err == nil {
		defer conn.Close()
		defer context.AfterFunc(ctx, func() { conn.Close() })()
		_, err = io.WriteString(conn, request)
		if err == nil {
			reply, err = io.ReadAll(io.LimitReader(conn, maxHyprlandReply))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("Hyprland does not answer: %w", cmp.Or(context.Cause(ctx), err))
	}
	return bytes.TrimSpace(reply), nil
}

// Query returns what `hyprctl -j` would print for a command.
func Query[T any](ctx context.Context, h Hyprland, command string) (value T, err error) {
	reply, err := h.Request(ctx, "j/"+command)
	if err == nil && json.Unmarshal(reply, &value) != nil {
		err = fmt.Errorf("Hyprland answered %q with: %.200s", command, reply)
	}
	return value, err
}

type hyprlandWorkspace struct {
	ID            int
	Name, Monitor string
	Windows       int
}

type hyprlandClient struct {
	Address, Class, Title, InitialClass, InitialTitle string
	Mapped, Hidden, Floating, Pinned, XWayland        bool
	Monitor, Pid, Fullscreen                          int
	At, Size                                          [2]int
	Workspace                                         hyprlandWorkspace
}

// Windows implements [Compositor].
func (h Hyprland) Windows(ctx context.Context) (windows []Window, err error) {
	clients, err := Query[[]hyprlandClient](ctx, h, "clients")
	if err != nil {
		return nil, err
	}
	monitors, err := Query[[]hyprlandMonitor](ctx, h, "monitors")
	if err != nil {
		return nil, err
	}
	active, err := Query[hyprlandClient](ctx, h, "activewindow")
	for _, c := range clients {
		shown := c.Pinned || slices.ContainsFunc(monitors, func(m hyprlandMonitor) bool {
			// After Hyprland 0.56, only a numbered workspace has an id.
			return m.ActiveWorkspace.Name == c.Workspace.Name || m.SpecialWorkspace.Name == c.Workspace.Name
		})
		if address, err := ParseAddress(c.Address); err == nil && c.Mapped {
			windows = append(windows, Window{
				Address:    address,
				Identity:   Identity{c.Pid, c.InitialClass, c.InitialTitle, c.XWayland},
				Class:      c.Class,
				Title:      c.Title,
				Workspace:  c.Workspace.Name,
				Monitor:    c.Monitor,
				Bounds:     image.Rect(c.At[0], c.At[1], c.At[0]+c.Size[0], c.At[1]+c.Size[1]),
				Floating:   c.Floating,
				Focused:    c.Address == active.Address,
				Fullscreen: c.Fullscreen,
				Hidden:     c.Hidden || !shown,
			})
		}
	}
	return windows, err
}

// Workspaces implements [Compositor].
func (h Hyprland) Workspaces(ctx context.Context) (workspaces []Workspace, err error) {
	listed, err := Query[[]hyprlandWorkspace](ctx, h, "workspaces")
	if err != nil {
		return nil, err
	}
	active, err := Query[hyprlandWorkspace](ctx, h, "activeworkspace")
	for _, w := range listed {
		workspaces = append(
			workspaces,
			Workspace{ID: w.ID, Name: w.Name, Windows: w.Windows, Monitor: w.Monitor, Active: w.Name == active.Name},
		)
	}
	slices.SortFunc(workspaces, func(a, b Workspace) int { return a.ID - b.ID })
	return workspaces, err
}

type hyprlandMonitor struct {
	ID, Width, Height, X, Y, Transform int
	Name                               string
	RefreshRate, Scale                 float64
	Focused, Disabled                  bool
	ActiveWorkspace, SpecialWorkspace  hyprlandWorkspace
	// Reserved is what bars take at the left, top, right and bottom.
	Reserved [4]int
}

func (m hyprlandMonitor) area() image.Rectangle {
	width, height := int(math.Round(float64(m.Width)/m.Scale)), int(math.Round(float64(m.Height)/m.Scale))
	if m.Transform%2 == 1 { // a quarter turn
		width, height = height, width
	}
	return image.Rect(m.X, m.Y, m.X+width, m.Y+height)
}

// Monitors implements [Compositor].
func (h Hyprland) Monitors(ctx context.Context) (monitors []Monitor, err error) {
	listed, err := Query[[]hyprlandMonitor](ctx, h, "monitors")
	for _, m := range listed {
		if m.Disabled || m.Scale <= 0 {
			continue
		}
		monitors = append(monitors, Monitor{
			ID:         m.ID,
			Name:       m.Name,
			Resolution: image.Pt(m.Width, m.Height),
			Area:       m.area(),
			RefreshHz:  m.RefreshRate,
			Scale:      m.Scale,
			Focused:    m.Focused,
			Workspace:  m.ActiveWorkspace.Name,
		})
	}
	return monitors, err
}

// UsesLua reports whether the configuration in use is in Lua, which does not follow from the version. That decides the
// syntax of requests too.
func (h Hyprland) UsesLua(ctx context.Context) (bool, error) {
	reply, err := h.Request(ctx, "j/status")
	var status struct{ ConfigProvider string }
	_ = json.Unmarshal(reply, &status) // a Hyprland from before Lua answers “unknown request”
	return status.ConfigProvider == "lua", err
}

// command sends one of two requests that mean the same. Hyprland runs the Lua form as code.
func (h Hyprland) command(ctx context.Context, lua, hyprlang string) error {
	usesLua, err := h.UsesLua(ctx)
	if err != nil {
		return err
	}
	request := hyprlang
	if usesLua {
		request = lua
	}
	reply, err := h.Request(ctx, request)
	if err == nil && string(reply) != "ok" {
		return fmt.Errorf("Hyprland refused: %.200s", reply)
	}
	return err
}

func (h Hyprland) dispatch(ctx context.Context, lua, hyprlang string) error {
	return h.command(ctx, "/dispatch "+lua, "/dispatch "+hyprlang)
}

func selector(w Window) string { return fmt.Sprintf("address:%#x", uint64(w.Address)) }

// Focus implements [Compositor].
func (h Hyprland) Focus(ctx context.Context, w Window) error {
	return h.dispatch(ctx, fmt.Sprintf(`hl.dsp.focus({ window = "%s" })`, selector(w)), "focuswindow "+selector(w))
}

// Move implements [Compositor].
func (h Hyprland) Move(ctx context.Context, w Window, workspace int, follow bool) error {
	dispatcher := "movetoworkspacesilent"
	if follow {
		dispatcher = "movetoworkspace"
	}
	return h.dispatch(
		ctx,
		fmt.Sprintf(
			`hl.dsp.window.move({ workspace = "%d", window = "%s", follow = %t })`, workspace, selector(w), follow,
		),
		fmt.Sprintf("%s %d,%s", dispatcher, workspace, selector(w)),
	)
}

// Switch implements [Compositor].
func (h Hyprland) Switch(ctx context.Context, workspace int) error {
	// With workspace_back_and_forth, asking for the active workspace leaves it.
	if active, err := Query[hyprlandWorkspace](ctx, h, "activeworkspace"); err != nil || active.ID == workspace {
		return err
	}
	return h.dispatch(
		ctx, fmt.Sprintf(`hl.dsp.focus({ workspace = "%d" })`, workspace), fmt.Sprintf("workspace %d", workspace),
	)
}

// ToggleFloating implements [Compositor].
func (h Hyprland) ToggleFloating(ctx context.Context, w Window) error {
	return h.dispatch(
		ctx, fmt.Sprintf(`hl.dsp.window.float({ window = "%s" })`, selector(w)), "togglefloating "+selector(w),
	)
}

// ToggleFullscreen implements [Compositor]. The window gets the focus first: the older syntax works on no other, and
// the newer would leave nothing focused.
func (h Hyprland) ToggleFullscreen(ctx context.Context, w Window) error {
	if err := h.Focus(ctx, w); err != nil {
		return err
	}
	return h.dispatch(ctx, fmt.Sprintf(`hl.dsp.window.fullscreen({ window = "%s" })`, selector(w)), "fullscreen 0")
}

// Close implements [Compositor].
func (h Hyprland) Close(ctx context.Context, w Window) error {
	return h.dispatch(
		ctx, fmt.Sprintf(`hl.dsp.window.close({ window = "%s" })`, selector(w)), "closewindow "+selector(w),
	)
}

// Capture implements [Compositor].
func (h Hyprland) Capture(ctx context.Context, shot Shot) ([]byte, error) {
	return grim(ctx, h.Session, shot)
}
