package quickask

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"

	"omacrew/resources/i18n"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

func (q *Window) attachClipboard() { files.ReadClipboard(q.Window, q.composer.Attach) }

func (q *Window) onceActive(f func()) {
	if q.Window.IsActive() {
		f()
		return
	}
	var handle coreglib.SignalHandle
	handle = q.Window.NotifyProperty("is-active", func() {
		q.Window.HandlerDisconnect(handle)
		coreglib.IdleAdd(f)
	})
}

// attachRegion steps out of the picture while the person chooses.
func (q *Window) attachRegion() {
	if q.composer.Dictating() {
		view.Toast(q.Window, i18n.T("Finish or cancel dictating first."))
		return
	}
	q.Window.SetVisible(false)
	view.Async(q.views, captureRegion, func(png []byte, err error) {
		q.Window.Present()
		if !view.Failed(q.Window, err) && png != nil {
			q.composer.Attach(files.Incoming{Picture: func() []byte { return png }})
		}
	})
}

// captureRegion returns nil if the person cancels.
func captureRegion(ctx context.Context) (png []byte, err error) {
	region, err := output(ctx, "slurp")
	if err != nil {
		if strings.Contains(err.Error(), "selection cancelled") {
			return nil, nil
		}
		return nil, err
	}
	return output(ctx, "grim", "-g", string(bytes.TrimSpace(region)), "-")
}

func output(ctx context.Context, program string, args ...string) ([]byte, error) {
	printed, err := exec.CommandContext(ctx, program, args...).Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, i18n.Errorf("Attaching a part of the screen takes the packages “slurp” and “grim”.")
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, i18n.Errorf("%s failed: %s", program, bytes.TrimSpace(failed.Stderr))
	}
	return printed, err
}
