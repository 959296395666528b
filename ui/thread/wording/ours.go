package wording

import (
	"slices"
	"strings"

	"omacrew/resources/i18n"
)

// ownServer is the MCP server with Omacrew's own tools.
const ownServer = "crew"

// HandOverTool is the one with which a member of a Group asks another to speak.
const HandOverTool = "hand_over"

// These tools raise a Request that outlasts the call.
const (
	helpTool    = "ask_for_help"
	outsideTool = "run_outside"
	shareTool   = "share_folder"
)

// markdownSigns takes those of bold text and of code out of the start of a mail.
var markdownSigns = strings.NewReplacer("**", "", "`", "")

// ours words a call to one of Omacrew's own tools.
func (c call) ours() Line {
	line := Line{Detail: c.Subject}
	switch c.Text {
	case "browser", "computer", "app":
		return c.batch()
	case "spawn_workers":
		line.Title = c.spawning()
	case "send_bot_message", "message_worker":
		to, text, _ := strings.Cut(c.Subject, ": ")
		line = c.about(to, i18n.T("Writing to %s"), i18n.T("Wrote to %s"))
		line.Detail = markdownSigns.Replace(text)
	case HandOverTool:
		to, text, _ := strings.Cut(c.Subject, ": ")
		line = c.about(to, i18n.T("Handing over to %s"), i18n.T("Handed over to %s"))
		line.Detail = markdownSigns.Replace(text)
	case "inspect_worker":
		return c.about(c.Subject, i18n.T("Checking on %s"), i18n.T("Checked on %s"))
	case "list_workers":
		line.Title = c.say(i18n.T("Checking on its Workers"), i18n.T("Checked on its Workers"))
	case "stop_worker":
		line.Title = c.say(i18n.T("Stopping a Worker"), i18n.T("Stopped a Worker"))
	case "list_bots", "list_agents":
		line.Title = c.say(i18n.T("Looking for who can help"), i18n.T("Looked for who can help"))
	case helpTool:
		line.Title = i18n.T("Asked for your help")
	case outsideTool:
		line.Title, line.IsCode = i18n.T("Asked to run outside its sandbox"), true
	case shareTool:
		line.Title = i18n.T("Asked for a folder")
	case "memory":
		line.Title = c.say(i18n.T("Using its Memory"), i18n.T("Used its Memory"))
	case "schedule":
		line.Title, line.Detail = c.say(i18n.T("Working on its Schedules"), i18n.T("Worked on its Schedules")), c.name()
	case "projects":
		line.Title, line.Detail = c.say(i18n.T("Working on its Projects"), i18n.T("Worked on its Projects")), c.name()
	case "search_threads":
		line.Title = c.say(i18n.T("Searching its Threads"), i18n.T("Searched its Threads"))
	case "slack_reply":
		line.Title = c.say(i18n.T("Replying on Slack"), i18n.T("Replied on Slack"))
	case "set_status":
		line.Title = i18n.T("Set its status")
	case "log_action":
		line.Title = i18n.T("Noted what it did")
	case "get_rest":
		line.Title = i18n.T("Read more of a result")
	default: // the rest are Host tools
		line.Title = c.say(i18n.T("Using your desktop"), i18n.T("Used your desktop"))
		line.Detail = strings.TrimSuffix(spoken(c.Text)+" · "+c.Subject, " · ")
	}
	return line
}

// name is the subject, unless that is only what to do with a Schedule or a Project.
func (c call) name() string {
	if slices.Contains([]string{"add", "list", "pause", "resume", "run", "remove", "complete"}, c.Subject) {
		return ""
	}
	return c.Subject
}

// spawning counts the names in the subject, unless that is too short for them all.
func (c call) spawning() string {
	if c.Subject == "" || strings.HasSuffix(c.Subject, "…") {
		return c.say(i18n.T("Starting Workers"), i18n.T("Started Workers"))
	}
	count := strings.Count(c.Subject, ", ") + 1
	return c.say(
		i18n.Plural("Starting %d Worker", "Starting %d Workers", count),
		i18n.Plural("Started %d Worker", "Started %d Workers", count),
	)
}

// batch words actions on the Screen. Its subject has the name of each, or the page or the app that it opens.
func (c call) batch() Line {
	var opened string
	var actions []string
	for step := range strings.SplitSeq(c.Subject, ", ") {
		action, known := actionOf(step)
		switch {
		case !known && opened == "" && (!strings.HasSuffix(step, "…") || strings.Contains(step, "/")):
			opened = step
		case action != "" && !slices.Contains(actions, action):
			actions = append(actions, action)
		}
	}
	detail := strings.Join(actions, i18n.T(", "))
	switch {
	case opened != "":
		line := c.page(opened, i18n.T("Opening %s"), i18n.T("Opened %s"))
		if detail != "" {
			line.Detail = detail
		}
		return line
	case c.Text == "browser":
		return Line{Title: c.say(i18n.T("Using the browser"), i18n.T("Used the browser")), Detail: detail}
	}
	return Line{Title: c.say(i18n.T("Using its Screen"), i18n.T("Used its Screen")), Detail: detail}
}

// actionOf returns the word for an action, which is empty for one that is not worth naming.
func actionOf(name string) (word string, known bool) {
	switch name {
	case "click", "select", "select_text", "hover", "move", "drag", "stroke", "dialog":
		return i18n.T("clicking"), true
	case "fill", "type", "press", "key", "write_clipboard":
		return i18n.T("typing"), true
	case "outline", "read", "find", "console", "network", "read_clipboard":
		return i18n.T("reading"), true
	case "screenshot", "zoom", "list_windows":
		return i18n.T("looking"), true
	case "scroll":
		return i18n.T("scrolling"), true
	case "evaluate":
		return i18n.T("running a script"), true
	case "upload":
		return i18n.T("uploading"), true
	}
	return "", slices.Contains(minorActions, name)
}

var minorActions = strings.Fields(`wait back reload navigate open_url open_app focus_window close_window
	tabs switch_tab new_tab close_tab`)
