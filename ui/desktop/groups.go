package desktop

import (
	"slices"

	"omacrew/computer/host"
	"omacrew/computer/host/verb"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// group is the tools of one kind that fold into one row.
type group struct {
	kind        verb.Kind
	title, icon string
	// tools are names. The last group of each kind has none, and takes the tools that no other names.
	tools []string
}

func groups() []group {
	return []group{
		{verb.Read, i18n.T("Windows and Monitors"), "focus-windows-symbolic", []string{
			"get_active_window", "list_windows", "list_workspaces", "list_monitors",
		}},
		{verb.Read, i18n.T("Screenshots and Clipboard"), "camera-photo-symbolic", []string{
			"screenshot", "read_clipboard",
		}},
		{verb.Read, i18n.T("Apps, Themes and Status"), "dialog-information-symbolic", nil},

		{verb.Write, i18n.T("Windows and Workspaces"), "focus-windows-symbolic", []string{
			"focus_window", "move_window_to_workspace", "switch_workspace", "set_window_floating",
			"set_window_fullscreen", "close_window",
		}},
		{verb.Write, i18n.T("Apps, Pages and Clipboard"), "web-browser-symbolic", []string{
			"launch_app", "open_url", "write_clipboard",
		}},
		{verb.Write, i18n.T("Appearance"), "preferences-desktop-appearance-symbolic", []string{
			"set_theme", "set_wallpaper", "set_night_light", "set_brightness",
		}},
		{verb.Write, i18n.T("Notifications"), "preferences-system-notifications-symbolic", []string{
			"send_notification", "set_reminder", "set_do_not_disturb",
		}},
		{verb.Write, i18n.T("Sound, Power and Lock"), "system-shutdown-symbolic", nil},

		{verb.Input, i18n.T("Keyboard"), "input-keyboard-symbolic", []string{"type_text", "press_key"}},
		{verb.Input, i18n.T("Pointer"), "input-mouse-symbolic", nil},
	}
}

// groupOf returns the place of a tool's group.
func groupOf(all []group, tool verb.Tool) int {
	return slices.IndexFunc(all, func(g group) bool {
		return g.kind == tool.Kind && (g.tools == nil || slices.Contains(g.tools, tool.Name))
	})
}

// sumUp says what a folded group permits.
func sumUp(tools []host.ToolSetting) string {
	counts := map[store.Permission]int{}
	for _, tool := range tools {
		counts[tool.Permission]++
	}
	var parts []string
	if counts[store.Allow] > 0 {
		// Translators: a number of tools.
		parts = append(parts, i18n.Sprintf("%d allowed", counts[store.Allow]))
	}
	if counts[store.Ask] > 0 {
		// Translators: a number of tools.
		parts = append(parts, i18n.Sprintf("%d on Ask", counts[store.Ask]))
	}
	if counts[store.Off] > 0 {
		// Translators: a number of tools.
		parts = append(parts, i18n.Sprintf("%d off", counts[store.Off]))
	}
	return view.Dotted(parts...)
}
