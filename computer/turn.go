package computer

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"omacrew/resources/i18n"
)

// Caller is who uses a Screen. Only Bot is set for a call that belongs to no Turn.
type Caller struct {
	Bot, Thread string
	// TurnOver closes when the Turn ends. From its first call until then, the Turn has its Bot's Screen to itself.
	TurnOver <-chan struct{}
}

// ErrTakenOver means that the person has control of the Screen. The Bot must be shown nothing that the call saw.
var ErrTakenOver = errors.New(
	"the person has taken control of your Screen, so you can neither use it nor see it." + willWake,
)

// Why a call was refused or cut short. They are for the model.
var (
	errScreenBusy = errors.New("busy, nothing done: you are using your Screen in another Thread." + willWake)
	errTurnOver   = errors.New("the Turn is over")
)

// turn is what is kept between the calls of one Turn. The holder of calling may use all but life.
type turn struct {
	caller  Caller
	life    *lifetime
	calling *semaphore.Weighted
	hold    *claim // on its Bot's Screen, once it has that
	screen  *screen
	seen    seenPicture
}

// Use runs work on the Caller's Screen, which it provides if there is none, and returns the frames that work
// recorded. Calls of one Turn run one at a time, and wait for any other Turn of the Bot that has the Screen. If the
// person has control of the Screen, or takes it meanwhile, work's context ends and the error is [ErrTakenOver].
func (c *Computer) Use(ctx context.Context, caller Caller, work func(context.Context, *Call) error) ([]Frame, error) {
	var frames []Frame
	err := c.life.run(ctx, func(ctx context.Context) error {
		t := c.turnOf(caller)
		if caller.TurnOver == nil {
			defer c.finish(t)
		}
		return t.life.run(ctx, func(ctx context.Context) error {
			ctx, cancel := context.WithCancelCause(ctx)
			defer cancel(nil)
			current := &Call{turn: t, cancel: cancel}
			defer c.follow(current)()
			err := c.runCall(ctx, current, work)
			frames = current.frames
			if errors.Is(context.Cause(ctx), ErrTakenOver) {
				c.seat.park(caller)
				if !errors.Is(err, ErrTakenOver) {
					err = ErrTakenOver
				}
			}
			return err
		})
	})
	return frames, err
}

func (c *Computer) runCall(ctx context.Context, current *Call, work func(context.Context, *Call) error) error {
	t, deadline := current.turn, time.Now().Add(c.config.Limits.Wait)
	if t.calling.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	defer t.calling.Release(1)
	left := func() time.Duration { return max(time.Until(deadline), time.Nanosecond) }
	if t.hold == nil && t.caller.TurnOver != nil {
		hold := &claim{caller: t.caller}
		if err := c.lineOf(t.caller.Bot).acquire(ctx, hold, left()); errors.Is(err, errWaitedTooLong) {
			return errScreenBusy
		} else if err != nil {
			return err
		}
		t.hold = hold
	}
	return c.onScreen(ctx, t.caller.Bot, func(ctx context.Context, s *screen) error {
		if t.screen != s {
			t.leaveScreen()
			t.screen = s
			s.enter() // which cannot fail while this call is on it
		}
		s.usedBy(t.caller.Thread)
		current.seatTimeout = left()
		err := work(ctx, current)
		if ctx.Err() != nil {
			t.forget() // the answer will not reach the model
		}
		return err
	})
}

// forget makes the next answers whole, for a model that may lack the earlier ones.
func (t *turn) forget() {
	t.seen.forget()
	t.screen.drivers.forget(t)
}

func (t *turn) leaveScreen() {
	if t.screen != nil {
		t.forget()
		t.screen.leave()
	}
}

// turnOf is called during the Computer's life.
func (c *Computer) turnOf(caller Caller) *turn {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.turns[caller]
	if t != nil {
		return t
	}
	t = &turn{caller: caller, life: newLifetime(c.life.ctx), calling: semaphore.NewWeighted(1)}
	if caller.TurnOver != nil {
		c.turns[caller] = t
		if isClosed(caller.TurnOver) {
			t.life.end(errTurnOver)
		}
		c.life.spawn(func() {
			select {
			case <-caller.TurnOver:
			case <-t.life.ctx.Done():
			}
			c.finish(t)
		})
	}
	return t
}

func (c *Computer) finish(t *turn) {
	t.life.end(errTurnOver)
	t.life.wait()
	t.leaveScreen()
	if t.hold != nil {
		c.lineOf(t.caller.Bot).release(t.hold)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.turns, t.caller)
}

// follow lets a takeover of the Bot's Screen end a call, at once if there is one now.
func (c *Computer) follow(current *Call) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, current)
	if c.control != nil && c.control.bot == current.caller.Bot {
		current.cancel(ErrTakenOver)
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.calls = slices.DeleteFunc(c.calls, func(other *Call) bool { return other == current })
	}
}

// lineOf returns the line in which a Bot's Turns wait for its Screen.
func (c *Computer) lineOf(bot string) *line {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lines[bot] == nil {
		c.lines[bot] = c.newLine(i18n.T("Your Screen is free again. Look at it, and carry on."))
	}
	return c.lines[bot]
}

// Forget gives up the places of a Thread that was turned away and no longer wants to be woken.
func (c *Computer) Forget(bot, thread string) {
	c.seat.forget(thread)
	c.lineOf(bot).forget(thread)
}

func (c *Computer) newLine(wakeWith string) *line {
	return &line{changed: c.config.StateChanged, wake: func(caller Caller) {
		if !c.life.ended() {
			c.config.Wake(caller.Thread, wakeWith)
		}
	}}
}
