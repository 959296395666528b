package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"
)

var (
	//go:embed scripts/focus.js
	focusScript string
	//go:embed scripts/clipboard.js
	clipboardScript string
	//go:embed scripts/select_text.js
	selectTextScript string
)

// pressKey presses and releases a key in the frame that has the page's focus.
func (t *Tab) pressKey(ctx context.Context, session sessionID, k key) error {
	return t.input(ctx, session, keyMethod, k.events()...)
}

// useKeysOn carries out press or type in an element.
func (act *actor) useKeysOn(ctx context.Context, h *handle, a Action) error {
	if err := h.run(ctx, focusScript, struct{}{}, nil); err != nil {
		return err
	}
	if a.Action == "press" {
		return act.useKeys(ctx, h.document, a)
	}
	return act.typeIn(ctx, h, a)
}

// typeIn types into the element that has the focus, and checks that something has taken the keys.
func (act *actor) typeIn(ctx context.Context, h *handle, a Action) error {
	before, _ := h.field(ctx)
	switch {
	case before.Kind == "": // a grid or a list may still take the keys
		return act.typeVisibly(ctx, h.document, a,
			errors.New("no field has the focus, and the keys changed nothing in the outline; give a ref or a name"))
	case before.Kind == editorField && strings.Contains(a.Text, "\n"):
		return h.tab.settleAfter(ctx, h.document, h.tab.paste(ctx, h.document, clipping{plainText: a.Text}))
	}
	// A last Enter may send the text, so that is checked first.
	text, sends := strings.CutSuffix(strings.ReplaceAll(a.Text, "\r\n", "\n"), "\n")
	if err := act.typeChecked(ctx, h, before, text); err != nil || !sends {
		return err
	}
	return act.useKeys(ctx, h.document, Action{Action: "type", Text: "\n"})
}

func (act *actor) typeChecked(ctx context.Context, h *handle, before field, text string) error {
	typing := Action{Action: "type", Text: text}
	switch {
	case text == "":
		return nil
	case before.Kind == editorField:
		return act.typeVisibly(ctx, h.document, typing, errors.New("the keys changed nothing; it may be read-only"))
	}
	if err := act.useKeys(ctx, h.document, typing); err != nil {
		return err
	}
	// A field for one digit hands the rest on, with the focus.
	now, known := h.field(ctx)
	if !known || !now.Focused || now.hasTaken(text, before) {
		return nil
	}
	if now.Kind == richField {
		return errors.New("the keys changed nothing; it may be read-only")
	}
	return now.mismatch()
}

// hasTaken reports whether a field holds what typing should have made of what it held before.
func (f field) hasTaken(text string, before field) bool {
	changed := f.Value != before.Value || before.Selected
	if f.Kind == richField { // which may turn “# ” into a heading, and the like
		return changed
	}
	// Enter or a comma may have sent the text up to there, or made a tag of it.
	if end := strings.LastIndexAny(
		text,
		"\n,",
	); end >= 0 &&
		strings.TrimSpace(text[end+1:]) == strings.TrimSpace(f.Value) {
		return true
	}
	return changed &&
		(strings.Contains(f.Value, text) || isReformatted(text, f.Value) || isReformatted(before.Value+text, f.Value))
}

// typeVisibly is for keys whose effect shows only in the outline.
func (act *actor) typeVisibly(ctx context.Context, doc *document, a Action, noEffect error) error {
	before, err := act.viewer.look(ctx)
	if err != nil {
		return err
	}
	if err := act.useKeys(ctx, doc, a); err != nil {
		return err
	}
	if !act.viewer.hasChanged(ctx, before) {
		return noEffect
	}
	return nil
}

// selectText turns to an editor's keys for a text that is not in its element.
func (act *actor) selectText(ctx context.Context, h *handle, text string) error {
	v, err := act.viewer.look(ctx)
	if err != nil {
		return err
	}
	if act.passwords.showsPassword(v) { // which could be found by trying
		return errors.New("nothing is selected on a page that shows a stored password")
	}
	err = h.run(ctx, selectTextScript, textParams{text}, nil)
	if _, objected := errors.AsType[*objection](err); objected && h.isEditor(ctx) {
		return h.selectInEditor(ctx, text)
	}
	return err
}

// useKeys carries out press or type, wherever the focus is in a document.
func (act *actor) useKeys(ctx context.Context, doc *document, a Action) error {
	t := doc.tab
	opened, err := t.provoke(ctx, doc, 0, func() error {
		if a.Action == "type" {
			return t.typeText(ctx, doc.session, a.Text)
		}
		k, _ := parseChord(a.Key) // the batch has been checked
		if use := k.clipboardUse(); use != "" {
			return act.useClipboard(ctx, doc, use)
		}
		return t.pressKey(ctx, doc.session, k)
	})
	if err == nil && opened != nil {
		return errChooser
	}
	return err
}

// typeText waits for each key, so that the next finds the focus where the page has put it.
func (t *Tab) typeText(ctx context.Context, session sessionID, text string) error {
	for _, character := range strings.ReplaceAll(text, "\r\n", "\n") {
		if state, _ := t.watch(); state.blocked() || state.awaitingServer {
			return errors.New("the page moved on or opened a dialog before all was typed")
		}
		k := keyOf(character)
		if err := t.input(ctx, session, keyMethod, k.down(), k.up()); err != nil {
			return err
		}
	}
	return nil
}

// clipping is what a clipboard holds, by media type.
type clipping map[string]string

const plainText = "text/plain"

// clipboardEvent is what clipboard.js returns. Handled means that the page has done the work itself.
type clipboardEvent struct {
	Data    clipping
	Handled bool
}

// sendClipboardEvent gives the focused element the event of a copy, a cut or a paste, without the real clipboard.
func (t *Tab) sendClipboardEvent(
	ctx context.Context,
	doc *document,
	use string,
	data clipping,
) (event clipboardEvent, err error) {
	arguments, _ := json.Marshal([]any{use, data}) // it has only strings
	call := evaluation{Expression: "(" + clipboardScript + ")(..." + string(arguments) + ")"}
	err = t.ask(ctx, scriptLimit, doc.session, doc.frame, call, &event)
	return event, err
}

// paste gives an editor the text in the way that it changes least, since keys would set off its indenting and completing.
func (t *Tab) paste(ctx context.Context, doc *document, data clipping) error {
	event, err := t.sendClipboardEvent(ctx, doc, "paste", data)
	if err != nil || event.Handled {
		return err
	}
	return t.input(ctx, doc.session, "Input.insertText", textParams{data[plainText]})
}

func (act *actor) useClipboard(ctx context.Context, doc *document, use string) error {
	if use == "paste" && len(act.clipboard) == 0 {
		return errors.New("you have copied nothing in the browser; use fill or type")
	}
	if use == "paste" {
		return doc.tab.paste(ctx, doc, act.clipboard)
	}
	event, err := doc.tab.sendClipboardEvent(ctx, doc, use, nil)
	if err != nil {
		return err
	}
	if event.Data[plainText] == "" {
		return errors.New("nothing is selected; use select_text or Ctrl+A")
	}
	act.clipboard = event.Data
	for kind, content := range act.clipboard {
		act.clipboard[kind] = act.passwords.hide(content)
	}
	if use == "cut" && !event.Handled {
		return doc.tab.pressKey(ctx, doc.session, namedKey("Backspace"))
	}
	return nil
}
