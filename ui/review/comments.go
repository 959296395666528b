package review

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/diff"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/ui/view"
)

// maxQuoted is how many lines a comment quotes.
const maxQuoted = 20

// comments takes those on the lines of a fileView. Each goes into the Thread's draft at once, so none can be lost.
type comments struct {
	file *fileView
	// added is given each as a paragraph for a Message.
	added func(paragraph string)
	count int
	// made has those of this review by the versions of a file, and then by the place of a line.
	made map[versions]map[int]string
	// The open bar is for the lines that quote has. Its comment goes below a line of a file, unless that is -1.
	quote string
	below int
	about store.ChangedFile
}

type versions struct {
	path          string
	before, after store.Version
}

func newComments(file *fileView, added func(paragraph string)) *comments {
	c := &comments{file: file, added: added}
	c.reset()
	file.Remark.ConnectActivate(c.add)
	file.Add.ConnectClicked(c.add)
	keys := gtk.NewEventControllerKey()
	keys.ConnectKeyPressed(func(key, _ uint, _ gdk.ModifierType) bool {
		if key == gdk.KEY_Escape { // which would otherwise close the whole review
			c.close()
		}
		return key == gdk.KEY_Escape
	})
	file.CommentBar.AddController(keys)
	return c
}

func (c *comments) reset() { c.count, c.made = 0, map[versions]map[int]string{} }

// on returns those of a file. Later ones are added to it.
func (c *comments) on(file store.ChangedFile) map[int]string {
	key := versions{file.FullPath(), file.Before, file.After}
	if c.made[key] == nil {
		c.made[key] = map[int]string{}
	}
	return c.made[key]
}

// begin opens the bar for the selected lines, or without any for the whole file. The Bot knows the file by that name.
func (c *comments) begin(name string) {
	c.add() // one that was left unfinished
	var lines []diff.Line
	c.about, c.below = c.file.file, -1
	for _, place := range c.file.lines.Selected() {
		lines, c.below = append(lines, c.file.diff.Lines[place]), place
	}
	c.quote = placeOf(name, lines) + "\n"
	for _, line := range lines[:min(len(lines), maxQuoted)] {
		sign := map[diff.Kind]string{diff.Removed: "- ", diff.Added: "+ "}[line.Kind]
		c.quote += "> " + sign + plain.Excerpt(line.Text, 200) + "\n"
	}
	c.file.Remark.SetPlaceholderText(view.FileName(i18n.Sprintf("Comment on %s", placeOf(filepath.Base(name), lines))))
	c.file.CommentBar.SetVisible(true)
	c.file.Remark.GrabFocus()
}

// placeOf is such as "main.go:12". Lines that are all removed go by their old number.
func placeOf(name string, lines []diff.Line) string {
	for _, line := range lines {
		if line.New != 0 {
			return fmt.Sprintf("%s:%d", name, line.New)
		}
	}
	if len(lines) > 0 {
		return fmt.Sprintf("%s:%d", name, lines[0].Old)
	}
	return name
}

func (c *comments) close() {
	c.file.Remark.SetText("")
	c.file.lines.List.GrabFocus()
	c.file.CommentBar.SetVisible(false)
}

// add takes what has been typed, if anything has.
func (c *comments) add() {
	text := strings.TrimSpace(c.file.Remark.Text())
	if text == "" {
		return
	}
	made := c.on(c.about)
	made[c.below] = strings.TrimSpace(made[c.below] + "\n" + text)
	c.count++
	c.added(c.quote + text)
	c.file.lines.Refresh()
	c.close()
}
