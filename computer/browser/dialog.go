package browser

import (
	"context"
	"errors"
	"fmt"
)

// dialog is an open alert, confirm, prompt or beforeunload. It stops its page until it is answered.
type dialog struct{ kind, message string }

var errDialog = errors.New("a dialog is open; answer it first, with dialog")

var errPrinting = errors.New("Chromium's print dialog is open, and only the computer tool can answer that")

func (d *dialog) String() string {
	if d.kind == printing {
		return errPrinting.Error() + "."
	}
	if d.kind == "beforeunload" {
		return "A dialog is open, asking whether to leave the page. Answer it with dialog: accept leaves."
	}
	return fmt.Sprintf("A dialog is open: %s %s. Answer it with dialog.", d.kind, quote(d.message))
}

func (t *Tab) answerDialog(ctx context.Context, accept bool, text string) error {
	before, _ := t.watch()
	if before.dialog == nil {
		return errors.New("no dialog is open")
	}
	if before.dialog.kind == printing {
		return errPrinting
	}
	if err := t.pipe.call(ctx, t.session, "Page.handleJavaScriptDialog", struct {
		Accept bool   `json:"accept"`
		Text   string `json:"promptText"`
	}{accept, text}, nil); err != nil {
		return err
	}
	err := t.awaitState(ctx, drawLimit, func(s tabState) bool { return s.dialog != before.dialog || s.gone })
	if err != nil {
		return err
	}
	return t.settle(ctx, t.topDocument())
}
