package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"omacrew/computer/browser/dom"
	"omacrew/computer/delay"
	"omacrew/computer/outline"
)

const (
	defaultWait = 10 * time.Second
	// lookPause is the time between looks for something that no event announces.
	lookPause = 150 * time.Millisecond
)

// inspector tells of a page, and leaves it as it is.
type inspector struct {
	batch     *batch
	tabs      *tabList
	viewer    *viewer
	passwords *passwords
}

func (in *inspector) outline(ctx context.Context, h *handle, a Action) error {
	if h == nil {
		in.batch.outlineFrom = max(a.From, 1)
		return nil
	}
	lines, err := in.viewer.linesOf(ctx, h)
	if err == nil {
		in.batch.note("Outline of %v:\n%s", a.target(), lines.From(a.From))
	}
	return err
}

func (in *inspector) find(ctx context.Context, h *handle, a Action) error {
	lines, err := in.viewer.linesOf(ctx, h)
	if err == nil {
		in.batch.searched = true
		in.batch.note("%s", lines.Find(a.Text, a.From))
	}
	return err
}

// read puts a mark before each line, so that the page's words cannot pass for the answer's.
func (in *inspector) read(ctx context.Context, h *handle, a Action) error {
	whole, err := in.viewer.textOf(ctx, h)
	if err != nil {
		return err
	}
	in.batch.searched = true
	characters, what := []rune(whole), "the page"
	if h != nil {
		what = a.target().String()
	}
	next := max(a.From, 1) - 1
	if next >= len(characters) {
		in.batch.note("There is no text to read from character %d on.", next+1)
		return nil
	}
	var text strings.Builder
	for ; next < len(characters) && in.batch.read+text.Len() < outline.MaxSize; next++ {
		text.WriteRune(characters[next])
		if characters[next] == '\n' {
			text.WriteString("> ")
		}
	}
	in.batch.read += text.Len()
	in.batch.note("Text of %s:\n> %s", what, text.String())
	if next < len(characters) {
		in.batch.note("(%d more characters. For them, use read with from=%d.)", len(characters)-next, next+1)
	}
	return nil
}

func (in *inspector) wait(ctx context.Context, a Action) error {
	limit := cmp.Or(time.Duration(a.Seconds*float64(time.Second)), defaultWait)
	if a.Text == "" {
		return delay.For(ctx, limit)
	}
	for deadline := time.Now().Add(limit); ; {
		switch err := in.tabs.usable(); {
		case err == nil:
			in.batch.view = nil
			v, err := in.viewer.look(ctx)
			if err == nil && v.has(a.Text) != a.Gone {
				return nil
			}
			// It is refused between documents.
			if state, _ := in.tabs.current.watch(); err != nil && !refused(err) && !state.gone {
				return err
			}
		case !errors.Is(err, errSlowServer):
			return err
		}
		if time.Now().After(deadline) && a.Gone {
			return fmt.Errorf("%s was still on the page after %v", quote(a.Text), limit)
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s was not on the page after %v", quote(a.Text), limit)
		}
		if err := cmp.Or(delay.For(ctx, lookPause), in.tabs.syncTabs(ctx)); err != nil {
			return err
		}
	}
}

// has looks for text in what is written on the page and in the names of its controls, in any case.
func (v *view) has(text string) bool {
	wanted := strings.ToLower(squeeze(text))
	holds := func(text string) bool { return strings.Contains(strings.ToLower(squeeze(text)), wanted) }
	return holds(v.text()) || slices.ContainsFunc(v.Targets, func(t dom.Target) bool { return holds(t.Name) })
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// inspect carries out an action that tells about the page, or about an element if one is given.
func (in *inspector) inspect(ctx context.Context, h *handle, a Action) error {
	switch a.Action {
	case "outline":
		return in.outline(ctx, h, a)
	case "find":
		return in.find(ctx, h, a)
	case "read":
		return in.read(ctx, h, a)
	case "screenshot":
		return in.screenshot(ctx, h, a)
	case "console", "network", "evaluate":
		report, err := in.develop(ctx, h, a)
		if err == nil {
			in.batch.note("%s", report)
		}
		return err
	}
	return errors.New("it takes no ref or name")
}
