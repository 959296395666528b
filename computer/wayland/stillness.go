package wayland

import (
	"context"
	"errors"
	"image"
	"time"
)

// caretWidth is the widest change that is taken for a blinking caret.
const caretWidth = 3

var errQuiet = errors.New("nothing changed")

// AwaitChange waits until more than a caret has changed on the output.
func (cam *Camera) AwaitChange(ctx context.Context) error {
	// Small changes add up, so that a bar that grows by a pixel at a time is no caret.
	for changed := (image.Rectangle{}); changed.Dx() <= caretWidth; {
		damage, err := cam.AwaitDamage(ctx)
		if err != nil {
			return err
		}
		changed = changed.Union(damage)
	}
	return nil
}

// Settle waits until nothing but a caret has changed on the output for the quiet period. It reports false if
// that has not happened within limit.
func (o *Output) Settle(ctx context.Context, quiet, limit time.Duration) (settled bool, err error) {
	cam, err := o.NewCamera()
	if err != nil {
		return false, err
	}
	defer cam.Close()
	// A Camera's first frame comes at once. Waiting for it keeps a busy compositor from passing for a quiet one.
	if _, err := cam.AwaitDamage(ctx); err != nil {
		return false, err
	}
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); {
		briefly, cancel := context.WithTimeoutCause(ctx, quiet, errQuiet)
		err := cam.AwaitChange(briefly)
		cancel()
		if errors.Is(err, errQuiet) {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
}
