// Package delay is a sleep that can be cut short.
package delay

import (
	"context"
	"time"
)

// For waits that long, or until ctx ends. It returns the cause if ctx has ended by then.
func For(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
