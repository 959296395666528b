package browser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file works code editors. They draw only some of their text, and not where the keys go, so all is done with keys
// and with the clipboard's events.

var errNotCopied = errors.New("this editor does not give its text; read the page to see what it draws")

func (h *handle) isEditor(ctx context.Context) bool {
	f, known := h.field(ctx)
	return known && f.Kind == editorField
}

// repeat presses a chord some times.
func (h *handle) repeat(ctx context.Context, chord string, times int) error {
	if times == 0 {
		return nil
	}
	k, _ := parseChord(chord) // it is one of our own
	return h.tab.input(ctx, h.session, keyMethod, slices.Repeat(k.events(), times)...)
}

// selection is what an editor gives when it is asked to copy.
func (h *handle) selection(ctx context.Context) (string, error) {
	copied, err := h.tab.sendClipboardEvent(ctx, h.document, "copy", nil)
	if err == nil && !copied.Handled && copied.Data[plainText] == "" {
		err = errNotCopied
	}
	return strings.ReplaceAll(copied.Data[plainText], "\r\n", "\n"), err
}

// editorText gets all the text of an editor. Its cursor ends up last.
func (h *handle) editorText(ctx context.Context) (string, error) {
	if err := h.run(ctx, focusScript, struct{}{}, nil); err != nil {
		return "", err
	}
	if err := h.repeat(ctx, "Ctrl+A", 1); err != nil {
		return "", err
	}
	text, err := h.selection(ctx)
	return text, errors.Join(err, h.repeat(ctx, "ArrowRight", 1))
}

// checkEditor fails unless an editor has exactly a text. Of one that does not tell, some part of the page must show that.
func (act *actor) checkEditor(ctx context.Context, h *handle, text string) error {
	held, err := h.editorText(ctx)
	if errors.Is(err, errNotCopied) {
		shown, err := act.viewer.textOf(ctx, nil)
		if err != nil || text == "" || strings.Contains("\n"+shown+"\n", "\n"+text+"\n") {
			return err
		}
		return errors.New("the editor does not show just that text")
	}
	// With nothing selected, an editor copies its empty line.
	if err != nil || held == text || text == "" && held == "\n" {
		return err
	}
	return field{Value: held}.mismatch()
}

// selectInEditor walks the cursor to a text. Lines that are wrapped or folded lead it astray, so it checks what it got.
func (h *handle) selectInEditor(ctx context.Context, text string) error {
	whole, err := h.editorText(ctx)
	if err != nil {
		return err
	}
	if count := strings.Count(whole, text); count != 1 {
		return fmt.Errorf("it has %d places with the text %s", count, quote(text))
	}
	before, _, _ := strings.Cut(whole, text)
	lines := strings.Split(before, "\n")
	column, length := utf8.RuneCountInString(lines[len(lines)-1]), utf8.RuneCountInString(text)
	errTooFar := errors.New("the cursor cannot be brought there; use the editor's own search, or fill it whole")
	if len(lines)+column+length > maxTyped {
		return errTooFar
	}
	err = errors.Join(
		h.repeat(ctx, "Ctrl+Home", 1),
		h.repeat(ctx, "ArrowDown", len(lines)-1),
		h.repeat(ctx, "ArrowRight", column),
		h.repeat(ctx, "Shift+ArrowRight", length),
	)
	if err != nil {
		return err
	}
	if selected, err := h.selection(ctx); err != nil || selected != text {
		return errTooFar
	}
	return nil
}

// scrollEditor goes down by some views, or up for a negative number. The cursor goes along.
func (h *handle) scrollEditor(ctx context.Context, views float64) error {
	if err := h.run(ctx, focusScript, struct{}{}, nil); err != nil {
		return err
	}
	key := "PageDown"
	if views < 0 {
		key = "PageUp"
	}
	return h.repeat(ctx, key, int(min(math.Ceil(math.Abs(views)), maxTyped)))
}
