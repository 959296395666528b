package computer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// patience says when a Screen counts as settled: after it has been still for quiet, or else after limit.
type patience struct{ quiet, limit time.Duration }

var (
	betweenActions = patience{quiet: 100 * time.Millisecond, limit: time.Second}
	beforePicture  = patience{quiet: 250 * time.Millisecond, limit: 3 * time.Second}
)

// Result is what a batch left on the Screen.
type Result struct {
	// Text is a few lines for the model: remarks on the actions, and the Screen's windows.
	Text string
	// PNG is the settled Screen, at full size.
	PNG []byte
}

// Act runs a batch of actions on a Bot's Screen. Nothing runs unless all of them are valid. Each waits for the
// Screen to settle after the one before, and no other Bot's input comes between them.
//
// The first action to fail ends the batch. The error says how far it got, and comes with a Result if the Screen
// can still be seen.
func (c *Computer) Act(ctx context.Context, bot string, actions []Action) (Result, error) {
	steps, err := c.config.plan(actions)
	if err != nil {
		return Result{}, err
	}
	b := batch{actions: actions, steps: steps}
	err = c.onScreen(ctx, bot, func(ctx context.Context, s *screen) error {
		// Looking needs no seat. Taking it would close the menus of other Screens.
		if !slices.ContainsFunc(actions, func(a Action) bool { return a.Action != screenshotAction }) {
			return b.look(ctx, s)
		}
		return s.withSeat(ctx, func() error { return b.run(ctx, s) })
	})
	return Result{Text: strings.Join(b.remarks, "\n"), PNG: b.png}, err
}

type batch struct {
	actions []Action
	steps   []step
	remarks []string
	png     []byte
}

func (b *batch) run(ctx context.Context, s *screen) error {
	for i := range b.steps {
		if err := b.runStep(ctx, s, i); err != nil {
			err = s.desktop.explain(err)
			_ = b.look(ctx, s) // the action's error is the one that matters
			return fmt.Errorf("Action %d of %d (%s) failed, with %d done before it and none run after it: %w",
				i+1, len(b.steps), b.actions[i].Action, i, err)
		}
	}
	if err := b.look(ctx, s); err != nil {
		return fmt.Errorf("Every action ran, but the picture failed: %w", s.desktop.explain(err))
	}
	return nil
}

func (b *batch) runStep(ctx context.Context, s *screen, i int) error {
	if i > 0 {
		if _, err := s.settle(ctx, betweenActions); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	remark, err := b.steps[i](ctx, s)
	b.remark(remark)
	return err
}

// look ends a batch with the settled picture and the list of windows.
func (b *batch) look(ctx context.Context, s *screen) error {
	remark, err := s.settle(ctx, beforePicture)
	if err != nil {
		return err
	}
	b.remark(remark)
	if b.png, err = s.output.PNG(ctx); err != nil {
		return err
	}
	windows, err := s.windows()
	if err != nil {
		return err
	}
	titles := make([]string, len(windows))
	for i, w := range windows {
		titles[i] = fmt.Sprintf("%.200q", w.Title)
	}
	if len(titles) == 0 {
		titles = []string{"none"}
	}
	b.remark(fmt.Sprintf("Screen: %dx%d. Windows: %s.", Width, Height, strings.Join(titles, ", ")))
	return nil
}

func (b *batch) remark(text string) {
	if text != "" {
		b.remarks = append(b.remarks, text)
	}
}

// settle waits until the Screen has taken in what was done to it, and returns a remark if it gave up.
func (s *screen) settle(ctx context.Context, p patience) (remark string, err error) {
	// This gives input the time to set a page loading.
	if _, err := s.output.Settle(ctx, betweenActions.quiet, betweenActions.quiet); err != nil {
		return "", err
	}
	if remark, err = s.awaitPage(ctx); err != nil {
		return "", err
	}
	settled, err := s.output.Settle(ctx, p.quiet, p.limit)
	if !settled && remark == "" {
		remark = "The Screen is still changing."
	}
	return remark, err
}
