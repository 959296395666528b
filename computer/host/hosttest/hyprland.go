package hosttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"omacrew/computer/accept"
)

// Syntax is the kind of configuration that a Hyprland runs on, which decides the dispatches that it takes.
type Syntax string

// BeforeLua takes the same dispatches as Hyprlang, and does not know the request “status”.
const (
	Lua       Syntax = "lua"
	Hyprlang  Syntax = "hyprlang"
	BeforeLua Syntax = "before-lua"
)

// Hyprland is a Host with a stand-in on Hyprland's request socket. It has no Wayland display, and a bus only once
// [Host.Bus] is called. It starts with one monitor, DP-1 of 1920x1080, which shows the empty workspace 1.
type Hyprland struct {
	*Host
	syntax Syntax

	mu       sync.Mutex
	state    HyprlandState
	requests []string
	replies  map[string]string
}

// NewHyprland starts one.
func NewHyprland(t testing.TB, syntax Syntax) *Hyprland {
	t.Helper()
	h := &Hyprland{Host: NewHost(t), syntax: syntax, replies: map[string]string{}}
	h.state.Monitors = []Monitor{
		{
			Name:            "DP-1",
			Width:           1920,
			Height:          1080,
			RefreshRate:     59.951,
			Scale:           1,
			Focused:         true,
			ActiveWorkspace: Workspace(1),
		},
	}
	const signature = "standin_1"
	instance := filepath.Join(h.Runtime, "hypr", signature)
	WriteFile(t, filepath.Join(instance, "hyprland.lock"), fmt.Sprintf("%d\nwayland-1\n", os.Getpid()))
	h.env = append(
		h.env, "XDG_SESSION_TYPE=wayland", "WAYLAND_DISPLAY=wayland-1", "HYPRLAND_INSTANCE_SIGNATURE="+signature,
	)
	listener, err := net.Listen("unix", filepath.Join(instance, ".socket.sock"))
	h.check("listen as Hyprland", err)
	var serving sync.WaitGroup
	serving.Go(func() { h.serve(accept.Retrying(listener)) })
	t.Cleanup(func() {
		listener.Close()
		serving.Wait()
	})
	return h
}

// Open adds a focused window that fills the first monitor's workspace, and returns its address.
func (h *Hyprland) Open(class, title string) (address string) {
	h.Change(func(s *HyprlandState) {
		s.opened++
		address = fmt.Sprintf("%#x", 0x55c2f0d67000+s.opened*0x100)
		m := s.Monitors[0]
		s.Clients = append(s.Clients, Client{
			Address:      address,
			Class:        class,
			Title:        title,
			InitialClass: class,
			InitialTitle: title,
			Mapped:       true,
			Pid:          1000 + s.opened,
			At:           [2]int{m.X, m.Y},
			Size:         [2]int{int(float64(m.Width) / m.Scale), int(float64(m.Height) / m.Scale)},
			Monitor:      m.ID,
			Workspace:    m.ActiveWorkspace,
		})
		s.Focused = address
	})
	return address
}

// Change lends the state, to read or to alter. Unlike most methods, it and Reply suit any goroutine.
func (h *Hyprland) Change(change func(*HyprlandState)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(&h.state)
}

// Reply fixes the answer to a request, given as it is sent: “j/cursorpos”. That of “/dispatch movecursor *” serves
// all that begin with what precedes the star.
func (h *Hyprland) Reply(request, reply string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.replies[request] = reply
}

// Requests lists all so far, as they were sent.
func (h *Hyprland) Requests() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

// serve takes one connection at a time, and one request on each, as Hyprland does.
func (h *Hyprland) serve(listener net.Listener) {
	buffer := make([]byte, 8192)
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		if n, err := conn.Read(buffer); err == nil {
			_, _ = io.WriteString(conn, h.answer(string(buffer[:n]))) // the client may have given up
		}
		conn.Close()
	}
}

func (h *Hyprland) answer(request string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, request)
	if reply, fixed := h.replies[request]; fixed {
		return reply
	}
	for pattern, reply := range h.replies {
		if prefix, starred := strings.CutSuffix(pattern, "*"); starred && strings.HasPrefix(request, prefix) {
			return reply
		}
	}
	if command, ok := strings.CutPrefix(request, "/dispatch "); ok {
		return h.state.dispatch(h.syntax, command)
	}
	switch s := &h.state; {
	case request == "j/status" && h.syntax != BeforeLua:
		return fmt.Sprintf(`{"configProvider": %q, "backend": "drm"}`, h.syntax)
	case request == "j/clients":
		return encode(append([]Client{}, s.Clients...))
	case request == "j/activewindow" && s.Client(s.Focused) == nil:
		return "{}"
	case request == "j/activewindow":
		return encode(s.Client(s.Focused))
	case request == "j/monitors":
		return encode(s.Monitors)
	case request == "j/layers":
		return encode(s.layers())
	case request == "/binds":
		return s.binds()
	case request == "j/configerrors":
		return encode(append([]string{""}, s.ConfigErrors...))
	case request == "/reload config-only":
		if s.OnReload != nil {
			s.OnReload(s)
		}
		return "ok"
	case h.syntax == Lua && strings.HasPrefix(request, "/eval hl.device("),
		h.syntax != Lua && strings.HasPrefix(request, "/keyword device["):
		return "ok"
	case request == "j/workspaces":
		return encode(s.workspaces())
	case request == "j/activeworkspace":
		return encode(s.describe(s.focusedMonitor().ActiveWorkspace, s.focusedMonitor().ID))
	}
	return "unknown request"
}

func encode[T any](value T) string {
	encoded, err := json.MarshalIndent(value, "", "    ")
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
