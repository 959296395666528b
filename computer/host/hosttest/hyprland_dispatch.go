package hosttest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// dispatchers hold each one's form in both syntaxes. A stands for a window and N for a workspace.
var dispatchers = []struct {
	lua, hyprlang string
	apply         func(s *HyprlandState, c *Client, w WorkspaceName)
}{
	{`hl.dsp.focus({ window = "A" })`, "focuswindow A", func(s *HyprlandState, c *Client, _ WorkspaceName) {
		s.focus(c)
	}},
	{`hl.dsp.focus({ workspace = "N" })`, "workspace N", func(s *HyprlandState, _ *Client, w WorkspaceName) {
		s.show(w)
	}},
	{
		`hl.dsp.window.move({ workspace = "N", window = "A", follow = false })`,
		"movetoworkspacesilent N,A",
		func(s *HyprlandState, c *Client, w WorkspaceName) {
			c.Workspace = w
			s.show(s.focusedMonitor().ActiveWorkspace)
		},
	},
	{
		`hl.dsp.window.move({ workspace = "N", window = "A", follow = true })`,
		"movetoworkspace N,A",
		func(s *HyprlandState, c *Client, w WorkspaceName) {
			c.Workspace = w
			s.focus(c)
		},
	},
	{`hl.dsp.window.float({ window = "A" })`, "togglefloating A", func(_ *HyprlandState, c *Client, _ WorkspaceName) {
		c.Floating = !c.Floating
	}},
	{`hl.dsp.window.fullscreen({ window = "A" })`, "fullscreen 0", func(s *HyprlandState, c *Client, _ WorkspaceName) {
		c.Fullscreen = 2 - c.Fullscreen&2
		if s.Focused != c.Address { // the window that had the focus is covered, and none takes it
			s.Focused = ""
		}
	}},
	{`hl.dsp.window.close({ window = "A" })`, "closewindow A", func(s *HyprlandState, c *Client, _ WorkspaceName) {
		closed := *c
		s.Clients = slices.DeleteFunc(s.Clients, func(other Client) bool { return other == closed })
		s.show(s.focusedMonitor().ActiveWorkspace)
	}},
}

var placeholders = strings.NewReplacer("A", "address:(?P<window>0x[0-9a-f]+)", "N", "(?P<workspace>[0-9]+)")

func (s *HyprlandState) dispatch(syntax Syntax, command string) string {
	for _, d := range dispatchers {
		form := d.hyprlang
		if syntax == Lua {
			form = d.lua
		}
		pattern := regexp.MustCompile("^" + placeholders.Replace(regexp.QuoteMeta(form)) + "$")
		if !pattern.MatchString(command) {
			continue
		}
		client := s.Client(cmp.Or(pattern.ReplaceAllString(command, "$window"), s.Focused))
		if client == nil && d.hyprlang != "workspace N" {
			return "No such window found"
		}
		id, _ := strconv.Atoi(pattern.ReplaceAllString(command, "$workspace"))
		d.apply(s, client, Workspace(id))
		return "ok"
	}
	if syntax == Lua {
		return `error: [string "return hl.dispatch(` + command + `)"]:1: ')' expected`
	}
	return "Invalid dispatcher"
}

func (s *HyprlandState) focus(c *Client) {
	s.focusedMonitor().ActiveWorkspace, s.Focused = c.Workspace, c.Address
}

// show leaves the focus on a window of that workspace, or on none.
func (s *HyprlandState) show(w WorkspaceName) {
	s.focusedMonitor().ActiveWorkspace = w
	if c := s.Client(s.Focused); c != nil && c.Workspace == w {
		return
	}
	s.Focused = ""
	for _, c := range s.Clients {
		if c.Mapped && c.Workspace == w {
			s.Focused = c.Address
		}
	}
}
