package acp

import (
	"encoding/json"
	"io"
	"strings"

	"omacrew/computer/sandbox"

	"github.com/aymanbagabas/go-udiff"
	sdk "github.com/coder/acp-go-sdk"
)

// maxEditedFile is the largest file that is read to put an edit in its place.
const maxEditedFile = 4 << 20

// diff is the call's changes as a unified diff. Made says whether the files have them yet. The paths are the
// Agent's, so they are read as in its sandbox.
func (c *toolCall) diff(box *sandbox.Box, made bool) (unified string) {
	var arguments struct {
		ReplaceAll bool `json:"replace_all"`
	}
	_ = json.Unmarshal(c.input, &arguments) // only Claude Code has it
	for _, change := range c.diffs {
		before, after := wholeFiles(box, change, made, arguments.ReplaceAll && !made)
		unified += udiff.Unified(change.Path, change.Path, before, after)
	}
	return unified
}

// wholeFiles returns a file before and after a change. Most Agents send just that, but Claude Code sends only the part
// that it replaces, which would give a diff without line numbers or context.
func wholeFiles(box *sandbox.Box, change sdk.ToolCallContentDiff, made, everywhere bool) (before, after string) {
	before, after = text(change.OldText), change.NewText
	file, readable := readEdited(box, change.Path)
	if !readable || before == "" || file == before || file == after {
		return before, after
	}
	present, other := before, after
	if made {
		present, other = after, before
	}
	if !strings.Contains(present, "\r") {
		file = strings.ReplaceAll(file, "\r\n", "\n") // as the Agent has read it
	}
	places := strings.Count(file, present)
	switch {
	case present == "" || places == 0 || places > 1 && !everywhere:
		// Its place is unknown, but nothing says that it is the end of the file.
		return endedLine(before), endedLine(after)
	case made:
		return strings.ReplaceAll(file, present, other), file
	}
	return file, strings.ReplaceAll(file, present, other)
}

func readEdited(box *sandbox.Box, path string) (content string, readable bool) {
	file, err := box.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxEditedFile {
		return "", false
	}
	read, err := io.ReadAll(io.LimitReader(file, maxEditedFile))
	return string(read), err == nil
}

func endedLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
