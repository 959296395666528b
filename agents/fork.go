package agents

import (
	"context"
	"errors"
)

// Forker is an Agent that can copy a Native Session as it was at an earlier moment.
type Forker interface {
	// Fork copies [Launch.NativeSession] up to a point from a [ForkPoint] event, and leaves it as it is. Another
	// process may be working in it. Fork may run the program, calls no model, and is bounded in time.
	Fork(ctx context.Context, launch Launch, point string) (Forked, error)
}

// Forked is the copy of a Native Session.
type Forked struct {
	// NativeSession serves as [Launch.NativeSession].
	NativeSession string
	// Inherited has the totals that the Agent will count on from, if it counts what the copied part has used.
	Inherited Usage
}

// ErrNoForkPoint says that a Native Session no longer has the point that it was to be forked at.
var ErrNoForkPoint = errors.New("the Native Session no longer has that point")
