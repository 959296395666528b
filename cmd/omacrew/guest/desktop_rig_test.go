//go:build guest

package guest

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// window is as hyprctl lists it, so that no result depends on our own reading of Hyprland.
type window struct {
	Address, Class, Title string
	At, Size              [2]int
	Floating              bool
	Fullscreen            int
	Workspace             struct{ Name string }
}

func hyprctl[T any](r rig, command string) T {
	r.Helper()
	return decode[T](r, r.run("hyprctl", "-j", command))
}

func (r rig) syntax() string {
	return hyprctl[struct{ ConfigProvider string }](r, "status").ConfigProvider
}

// spawn has Hyprland run a line of shell, as a key binding does.
func (r rig) spawn(line string) {
	r.Helper()
	if r.syntax() == "lua" {
		r.run("hyprctl", "dispatch", "hl.dsp.exec_cmd("+strconv.Quote(line)+")")
		return
	}
	r.run("hyprctl", "dispatch", "exec", line)
}

func (r rig) window(title string) (w window, open bool) {
	windows := hyprctl[[]window](r, "clients")
	i := slices.IndexFunc(windows, func(w window) bool { return w.Title == title })
	if i < 0 {
		return window{}, false
	}
	return windows[i], true
}

func (r rig) awaitWindow(title string) (w window) {
	r.Helper()
	r.await("the window "+title, func() (open bool) {
		w, open = r.window(title)
		return open
	})
	return w
}

func (r rig) awaitClosed(title string) {
	r.Helper()
	r.await(title+" to close", func() bool {
		_, open := r.window(title)
		return !open
	})
}

// open runs a program until the test ends, and waits for its window.
func (r rig) open(title string, args ...string) window {
	r.Helper()
	program := exec.Command(args[0], args[1:]...)
	if err := program.Start(); err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() {
		_, _ = program.Process.Kill(), program.Wait()
		r.awaitClosed(title)
	})
	return r.awaitWindow(title)
}

// openTerminal returns a terminal, and the file that gets the bytes which it makes of keys.
func (r rig) openTerminal(title string) (w window, typed string) {
	r.Helper()
	typed = r.TempDir() + "/typed"
	w = r.open(title, "foot", "--title", title, "sh", "-c", `stty raw -echo; exec cat >"$0"`, typed)
	r.await("the terminal", func() bool { return succeeds("test", "-e", typed) })
	return w, typed
}

// hostTools is an MCP client.
type hostTools struct {
	rig
	session *mcp.ClientSession
}

// attach connects through a shell, since what runs below a client's own process may grant nothing.
func (r rig) attach() hostTools {
	r.Helper()
	transport := &mcp.CommandTransport{Command: exec.Command("sh", "-c", "omacrewctl mcp; exit")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "tests"}, nil).Connect(r.Context(), transport, nil)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() {
		session.Close()
		r.await("the client to go", func() bool { return r.status().Clients == 0 })
	})
	return hostTools{r, session}
}

// try takes the arguments as JSON, with verbs of fmt.
func (h hostTools) try(tool, arguments string, values ...any) (answer string, result *mcp.CallToolResult) {
	h.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))}
	result, err := h.session.CallTool(h.Context(), params)
	if err != nil {
		h.Fatalf("%s: %v", tool, err)
	}
	for _, content := range result.Content {
		if text, isText := content.(*mcp.TextContent); isText {
			answer += text.Text
		}
	}
	return strings.TrimSpace(answer), result
}

func (h hostTools) call(tool, arguments string, values ...any) string {
	h.Helper()
	answer, result := h.try(tool, arguments, values...)
	if result.IsError {
		h.Fatalf("%s: %s", tool, answer)
	}
	return answer
}

// fitScreen makes coordinates those of the monitor.
func (h hostTools) fitScreen() { h.call("screenshot", `{}`) }
