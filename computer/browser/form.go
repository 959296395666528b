package browser

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	//go:embed scripts/fill.js
	fillScript string
	//go:embed scripts/field.js
	fieldScript string
	//go:embed scripts/select.js
	selectScript string
)

type textParams struct {
	Text string `json:"text"`
}

// The ways in which a field keeps its text. See field.js.
const (
	plainField  = "plain"
	richField   = "rich"
	editorField = "editor"
)

type field struct {
	Kind, Value                          string
	Secret, Connected, Focused, Selected bool
}

// field is not known once the element or its page has gone, or while a dialog blocks that.
func (h *handle) field(ctx context.Context) (f field, known bool) {
	state, _ := h.tab.watch()
	known = !state.awaitingServer && h.run(ctx, fieldScript, struct{}{}, &f) == nil && f.Connected
	return f, known
}

// mismatchError says that a field holds something other than it was given.
type mismatchError struct{ field }

func (f field) mismatch() error { return mismatchError{f} }

func (e mismatchError) Error() string {
	if e.Secret {
		return "it holds something else, since the page has limited or changed that"
	}
	return fmt.Sprintf("it holds %s, since the page has limited or changed that", quote(e.Value))
}

// leftField has the values of a field before and after it lost the focus, which is when many pages correct one.
type leftField struct{ Before, After string }

// check passes a field that was emptied, as those are that only search a list.
func (f leftField) check() error {
	if f.After == f.Before || f.After == "" || isReformatted(f.Before, f.After) {
		return nil
	}
	return fmt.Errorf("as the focus left the field before, the page changed %s to %s. So this was not done",
		quote(f.Before), quote(f.After))
}

func (act *actor) fill(ctx context.Context, h *handle, a Action) error {
	text := strings.ReplaceAll(a.Text, "\r\n", "\n")
	var prepared struct {
		Set  bool
		Left leftField
	}
	err := h.run(ctx, fillScript, textParams{text}, &prepared)
	err = cmp.Or(err, prepared.Left.check())
	before, _ := h.field(ctx)
	if err == nil && !prepared.Set {
		err = h.replace(ctx, before.Kind, text)
	}
	if err := h.tab.settleAfter(ctx, h.document, err); err != nil {
		return err
	}
	err = act.checkFilled(ctx, h, text)
	wrong, isWrong := errors.AsType[mismatchError](err)
	if !isWrong || prepared.Set {
		return err
	}
	switch {
	case wrong.Kind == richField && squeeze(wrong.Value) == squeeze(text):
		// It drops spaces from markup, and may keep those of plain text.
		err = h.replace(ctx, editorField, text)
	case wrong.Kind == plainField && isScrambled(text, wrong.Value):
		err = errors.Join(h.replace(ctx, editorField, ""), h.tab.typeText(ctx, h.session, text))
	default:
		return err
	}
	if err := h.tab.settleAfter(ctx, h.document, err); err != nil {
		return err
	}
	return act.checkFilled(ctx, h, text)
}

// isScrambled reports whether a field has made something else of a short line, and not merely cut it. One with a mask
// does that unless it gets the keys one by one.
func isScrambled(text, held string) bool {
	const longest = 100
	return text != "" && len(text) <= longest && !strings.ContainsAny(text, "\n\t") &&
		!strings.HasPrefix(essence(text), essence(held))
}

// checkFilled passes a field that has gone, since then the page has taken the text.
func (act *actor) checkFilled(ctx context.Context, h *handle, text string) (err error) {
	now, known := h.field(ctx)
	if !known {
		return nil
	}
	act.batch.view = nil
	switch now.Kind {
	case editorField:
		return act.checkEditor(ctx, h, text)
	case richField:
		now.Value, err = act.viewer.textOf(ctx, h)
		if err != nil || sameLines(now.Value, text) {
			return err
		}
	}
	if now.Value == text {
		return nil
	}
	isEmptyMask := text == "" && essence(now.Value) == ""
	if now.Kind != plainField || now.Secret || !isEmptyMask && !isReformatted(text, now.Value) {
		return now.mismatch()
	}
	act.batch.note("The page writes that as %s.", quote(now.Value))
	return nil
}

// replace puts text in the place of a focused field's.
func (h *handle) replace(ctx context.Context, kind, text string) error {
	t := h.tab
	if kind != plainField {
		if err := h.repeat(ctx, "Ctrl+A", 1); err != nil {
			return err
		}
	}
	switch {
	case text == "":
		return t.pressKey(ctx, h.session, namedKey("Backspace"))
	case kind == editorField:
		return t.paste(ctx, h.document, clipping{plainText: text})
	case kind == richField:
		return t.paste(ctx, h.document, clipping{plainText: text, "text/html": paragraphs(text)})
	}
	// The last character's key goes down and up around the text, for a page that suggests as one types.
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, "\n\t"))
	k := keyOf(last)
	k.Text = ""
	t.pipe.send(h.session, keyMethod, k.down())
	if err := t.input(ctx, h.session, "Input.insertText", textParams{text}); err != nil {
		return err
	}
	return t.input(ctx, h.session, keyMethod, k.up())
}

// paragraphs keeps the empty lines and the spaces that an editor would drop from plain text.
func paragraphs(text string) string {
	var markup strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		markup.WriteString(`<p style="white-space: pre-wrap">` + html.EscapeString(line))
		if line == "" {
			markup.WriteString("<br>")
		}
		markup.WriteString("</p>")
	}
	return markup.String()
}

// sameLines ignores the white space at the ends of lines, which rich text does not keep.
func sameLines(a, b string) bool {
	tidy := func(text string) (lines []string) {
		for line := range strings.SplitSeq(strings.TrimRight(text, " \n"), "\n") {
			lines = append(lines, strings.TrimRight(line, " "))
		}
		return lines
	}
	return slices.Equal(tidy(a), tidy(b))
}

type choice struct {
	Values []string `json:"values"`
	Check  bool     `json:"check"`
}

func (h *handle) choose(ctx context.Context, values []string) error {
	if err := h.tab.settleAfter(ctx, h.document, h.run(ctx, selectScript, choice{Values: values}, nil)); err != nil {
		return err
	}
	if _, known := h.field(ctx); !known {
		return nil
	}
	err := h.run(ctx, selectScript, choice{Values: values, Check: true}, nil)
	if _, objected := errors.AsType[*objection](err); objected {
		return err
	}
	return nil
}

// settleAfter follows a script that fired the page's own handlers, which may have opened a dialog.
func (t *Tab) settleAfter(ctx context.Context, doc *document, err error) error {
	if err != nil && !errors.Is(err, errUnready) {
		return err
	}
	return t.settle(ctx, doc)
}
