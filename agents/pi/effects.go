package pi

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"omacrew/agents"
)

// addEffect reads what a finished tool call has changed from its arguments and the details of its result.
func addEffect(output *agents.ToolOutput, tool string, arguments, details json.RawMessage) {
	var given struct{ Path, Content string }
	var reported struct {
		Patch string
		// Pi has no plan of its own. This is the shape of its sample todo extension, which others follow.
		Todos []agents.Step
	}
	// Any other shape belongs to a tool that we know nothing of.
	_, _ = json.Unmarshal(arguments, &given), json.Unmarshal(details, &reported)

	output.Plan = reported.Todos
	switch tool {
	case "edit":
		output.File, output.Diff = expandPath(given.Path), reported.Patch
	case "write": // Pi does not say what was there before
		output.File, output.Diff = expandPath(given.Path), udiff.Unified(os.DevNull, given.Path, "", given.Content)
	}
}

// expandPath reads a path as Pi's tools do.
func expandPath(path string) string {
	path = strings.TrimPrefix(path, "@")
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}
