package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// attach connects an MCP client through a shell, so that the test itself is not below it. The function that it
// returns starts a call, whose channel gets the text of the reply.
func (r *rig) attach(name string) (begin func(tool string, arguments map[string]string) <-chan string) {
	r.t.Helper()
	relay := r.command("sh", "-c", `"$0" mcp; exit`, testbed.Build(r.t, "cmd/omacrewctl"))
	session, err := mcp.NewClient(
		&mcp.Implementation{Name: name, Version: "2.1"},
		nil,
	).Connect(r.t.Context(), &mcp.CommandTransport{Command: relay}, nil)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { session.Close() })
	return func(tool string, arguments map[string]string) <-chan string {
		reply := make(chan string, 1)
		go func() {
			if result, err := session.CallTool(
				r.t.Context(),
				&mcp.CallToolParams{Name: tool, Arguments: arguments},
			); err != nil {
				reply <- err.Error()
			} else {
				reply <- result.Content[0].(*mcp.TextContent).Text
			}
		}()
		return reply
	}
}

func (r *rig) expectReply(reply <-chan string, part string) {
	r.t.Helper()
	if got := testbed.Receive(r.t, reply, "the reply"); !strings.Contains(got, part) {
		r.t.Errorf("the reply is %q, want %q", got, part)
	}
}

func TestDesktopPageWithoutABot(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.start()
	r.FindText("Welcome to Omacrew")
	r.Key("ctrl+shift+d")
	r.FindText("No Activity Yet")
	r.Await("the switcher to have the focus, and not Pause", r.Find("tab", "Activity").Focused)
	r.inspect("desktop-empty")
	r.Key("ctrl+shift+d")
	r.FindText("Welcome to Omacrew")

	begin := r.attach("R&D <b>")
	r.expectReply(begin("list_windows", nil), `"count":1`)
	r.expectReply(begin("get_weather", nil), "")
	copying := begin("write_clipboard", map[string]string{"text": "Tromsø in May"})
	r.FindText("R&D <b> wants to use your desktop")
	r.Find("button", "Review").Press()
	r.FindText("Tromsø in May")
	countdown := r.FindText("Denied in ")
	atFirst := countdown.Text()
	r.Await("the countdown to go on", func() bool { return countdown.Text() != atFirst })
	r.inspect("desktop-activity")
	if allow := r.Find("button", "Allow Once"); allow.Focused() {
		t.Error("the Request took the focus")
	} else {
		allow.Press()
	}
	r.expectReply(copying, `"copied":13`)
	r.AwaitGone("button", "Allow Once")

	r.Find("switch", "Pause").Click()
	r.Await("the pause", func() bool { return call(r, client.GetStatus, client.None{}).Paused })
	r.expectReply(begin("list_windows", nil), "paused")
	r.FindText("R&D <b> · Paused")
	r.Find("switch", "Pause").Click()

	r.Find("tab", "Permissions").Press()
	r.Settle()
	r.inspect("desktop-permissions")
	title := call(r, client.EditHost, client.HostEdit{}).Tools[1].Title
	if r.Has("radio group", title) {
		t.Error("the groups of tools are unfolded at first")
	}
	r.Find("label", "Windows and Monitors").Click()
	r.Find("radio group", title).Find("radio", "Off").Click()
	r.FindText("3 allowed · 1 off")
	r.inspect("desktop-group")
	r.FindText("As you set below")
	tools := call(r, client.EditHost, client.HostEdit{}).Tools
	if !slices.ContainsFunc(tools, func(tool client.HostTool) bool {
		return tool.Title == title && tool.Permission == "off"
	}) {
		t.Errorf("the tools are %+v", tools)
	}
	r.Find("combo box", "Profile").Click()
	r.Find("label", "Observe").Click()
	r.FindText("Looks and changes nothing")
	r.expectReply(begin("write_clipboard", map[string]string{"text": "more"}), "switched this tool off")

	r.Find("tab", "Connect").Press()
	r.FindText("claude mcp add")
	r.FindText("Compositor")
	r.inspect("desktop-connect")
	r.Find("button", "Copy the Set-Up for Codex").Click()
	r.FindText("Copied")
	pasting := begin("read_clipboard", nil)
	call(r, client.Open, client.Destination{Page: "inbox"})
	r.Find("button", "Allow Once").Press()
	r.expectReply(pasting, "codex mcp add omacrew")
}

func TestTheWindowGrantsNothingWhileAClientHasInput(t *testing.T) {
	testbed.Slow(t)
	r := startWithBot(t)
	call(r, client.EditHost, client.HostEdit{Tool: "get_screen_size", Permission: "allow"})
	begin := r.attach("Clicker")
	reading := r.attach("Reader")("read_clipboard", nil) // one that asks gives up the input
	r.FindText("Reader needs you")
	if !r.Find("text box", "Message").Focused() {
		t.Error("the Request took the focus")
	}
	r.expectReply(begin("get_screen_size", nil), "width")
	r.FindText("Clicker has your pointer and keyboard.")
	r.Key("ctrl+i")
	r.Find("button", "Allow Once").Press()
	r.FindText("Nothing can be granted while Clicker")
	r.Save("desktop-input-held")

	r.Find("button", "Pause").Press()
	r.expectReply(reading, "paused")
	r.AwaitGone("button", "Pause")
}
