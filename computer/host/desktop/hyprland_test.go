package desktop

import (
	"testing"

	"omacrew/computer/host/compositor"
	"omacrew/computer/host/hosttest"
)

func TestWindowsOnHyprland(t *testing.T) {
	for _, syntax := range []hosttest.Syntax{hosttest.Lua, hosttest.Hyprlang, hosttest.BeforeLua} {
		t.Run(string(syntax), func(t *testing.T) {
			host := hosttest.NewHyprland(t, syntax)
			r := newRig(t, host.Host)
			notes, mail := host.Open("foot", "Notes"), host.Open("foot", "Mail <1>")
			host.Change(func(s *hosttest.HyprlandState) {
				s.Clients = append(
					s.Clients,
					hosttest.Client{Address: "0xdead", Title: "Unmapped", Workspace: hosttest.Workspace(1)},
				)
			})
			arrange(r, "DP-1", notes, mail)
			r.expect(
				"list_windows",
				"",
				`{"windows":[{"address":"`+mail+
					`","class":"foot","title":"Mail <1>","workspace":"1","floating":false}],"count":1}`,
			)
		})
	}
}

func TestAnotherWindowAtTheAddressIsLeftAlone(t *testing.T) {
	host := hosttest.NewHyprland(t, hosttest.Lua)
	r := newRig(t, host.Host)
	address := host.Open("foot", "Notes")
	for name, replace := range map[string]func(*hosttest.Client){
		"pid": func(c *hosttest.Client) { c.Pid++ }, "class": func(c *hosttest.Client) { c.InitialClass = "other" },
		"title": func(c *hosttest.Client) { c.InitialTitle = "Other" }, "xwayland": func(c *hosttest.Client) {
			c.XWayland = true
		},
	} {
		closing, picture := r.resolve("close_window", with("address", address)), r.resolve(
			"screenshot",
			with("target", "window"),
		)
		host.Change(func(s *hosttest.HyprlandState) { replace(s.Client(address)) })
		t.Log("with another", name)
		r.fails(closing, "has closed")
		r.fails(picture, "has closed")
	}
	closing := r.resolve("close_window", with("address", address))
	host.Change(func(s *hosttest.HyprlandState) { s.Client(address).Title = "Notes, edited" })
	if reply := r.run(closing); string(reply.JSON) != `{"closed":"`+address+`","title":"Notes, edited"}` {
		t.Errorf("a window with a new title gave %s", reply.JSON)
	}
}

func TestHyprlandsRefusalIsAFailure(t *testing.T) {
	host := hosttest.NewHyprland(t, hosttest.Lua)
	r := newRig(t, host.Host)
	host.Reply("j/status", "unknown request")
	r.expect("switch_workspace", `{"workspace":1}`, `{"workspace":1}`) // which is active, so nothing is sent
	r.fails(r.resolve("switch_workspace", `{"workspace":2}`), "Hyprland refused: error:")
	host.Reply("j/clients", "busy")
	r.fails(r.resolve("list_windows", ""), "busy")
	r.fails(r.resolve("get_active_window", ""), "busy")
}

func TestMonitorsOnHyprland(t *testing.T) {
	host := hosttest.NewHyprland(t, hosttest.Lua)
	r := newRig(t, host.Host)
	address := host.Open("foot", "Scratch")
	host.Change(func(s *hosttest.HyprlandState) {
		s.Monitors = append(
			s.Monitors,
			hosttest.Monitor{ID: 2, Name: "Off", Disabled: true, Scale: 1},
			hosttest.Monitor{
				ID:              1,
				Name:            "eDP-1",
				Width:           2880,
				Height:          1800,
				RefreshRate:     120,
				X:               -1200,
				Y:               -100,
				Scale:           1.5,
				Transform:       1,
				ActiveWorkspace: hosttest.Workspace(2),
			},
		)
		scratchpad := hosttest.WorkspaceName{ID: -98, Name: "special:scratchpad"}
		s.Monitors[0].SpecialWorkspace, s.Client(address).Workspace, s.Client(address).At = scratchpad, scratchpad,
			[2]int{
				1000,
				20,
			}
	})
	r.expect(
		"list_monitors",
		"",
		`{"monitors":[{"name":"DP-1","resolution":"1920x1080","refreshHz":59.95,"scale":1,"position":"0,0","focused":true,"workspace":"1"},`+
			`{"name":"eDP-1","resolution":"2880x1800","refreshHz":120,"scale":1.5,"position":"-1200,-100","focused":false,"workspace":"2"}],"count":2}`,
	)

	r.standIn("grim", `changed "$@"`)
	for arguments, want := range map[string]string{
		`{}`:                                 "[0,0 1920x1080] [-t] [jpeg] [-q] [80]",
		`{"target":"eDP-1","quality":30}`:    "[-1200,-100 1200x1920] [-t] [jpeg] [-q] [30]",
		`{"target":"window","format":"png"}`: "[1000,20 920x1080] [-t] [png]",
	} {
		r.fails(r.resolve("screenshot", arguments), "no picture")
		r.changes("grim [-g] " + want + " [-]")
	}
	r.standIn("grim", `head -c 8388609 /dev/zero`)
	r.fails(r.resolve("screenshot", ""), "larger than 8 MiB")
	if frame := r.caller.Frame.Load(); frame != nil {
		t.Errorf("a failed screenshot left the frame %v", frame)
	}
	for _, target := range append(hostile, "Off") {
		r.refused("screenshot", with("target", target), "The targets are: screen, window, DP-1, eDP-1.")
	}
}

func TestAWindowThatGoesFullScreenHasTheFocus(t *testing.T) {
	for _, syntax := range []hosttest.Syntax{hosttest.Lua, hosttest.Hyprlang} {
		host := hosttest.NewHyprland(t, syntax)
		r := newRig(t, host.Host)
		behind := host.Open("foot", "Notes")
		host.Open("foot", "Mail")
		r.run(r.resolve("set_window_fullscreen", with("address", behind)))
		host.Change(func(s *hosttest.HyprlandState) {
			if s.Focused != behind || s.Client(behind).Fullscreen != 2 {
				t.Errorf("with %s, %q has the focus and the window is %+v", syntax, s.Focused, s.Client(behind))
			}
		})
	}
}

func TestWorkspacesWithoutIDsAreToldApart(t *testing.T) {
	host := hosttest.NewHyprland(t, hosttest.Lua)
	address := host.Open("foot", "Scratch")
	scratchpad, notes := hosttest.WorkspaceName{
		Name: "special:scratchpad",
	}, hosttest.WorkspaceName{
		Name: "special:notes",
	}
	for shown, wantHidden := range map[hosttest.WorkspaceName]bool{{}: true, notes: true, scratchpad: false} {
		host.Change(func(s *hosttest.HyprlandState) {
			s.Client(address).Workspace, s.Monitors[0].SpecialWorkspace = scratchpad, shown
		})
		w, err := compositor.Find(t.Context(), compositor.Hyprland{Session: host.Finder()()}, address)
		if err != nil || w.Hidden != wantHidden {
			t.Errorf("with %q shown, the window is %+v (%v)", shown.Name, w, err)
		}
	}
}
