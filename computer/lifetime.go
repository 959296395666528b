package computer

import (
	"context"
	"sync"
)

// lifetime owns the calls and goroutines that use something, so that it can be taken apart after them.
type lifetime struct {
	ctx    context.Context
	cancel context.CancelCauseFunc

	admitting sync.Mutex
	users     sync.WaitGroup
}

func newLifetime(parent context.Context) *lifetime {
	l := &lifetime{}
	l.ctx, l.cancel = context.WithCancelCause(parent)
	return l
}

// run calls work with a context that also ends with the lifetime. Once that has ended, it returns the cause.
func (l *lifetime) run(ctx context.Context, work func(context.Context) error) error {
	if !l.admit() {
		return context.Cause(l.ctx)
	}
	defer l.users.Done()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(l.ctx, func() { cancel(context.Cause(l.ctx)) })()
	return work(ctx)
}

func (l *lifetime) admit() bool {
	l.admitting.Lock()
	defer l.admitting.Unlock()
	if l.ended() {
		return false
	}
	l.users.Add(1)
	return true
}

// spawn starts a goroutine, which must return once the lifetime ends. Call it only during run, or before
// anything can call wait.
func (l *lifetime) spawn(task func()) { l.users.Go(task) }

// end keeps the first cause that it is given.
func (l *lifetime) end(cause error) { l.cancel(cause) }

func (l *lifetime) ended() bool { return l.ctx.Err() != nil }

// wait returns when the lifetime has ended and nothing uses it any more.
func (l *lifetime) wait() {
	<-l.ctx.Done()
	l.admitting.Lock()
	l.admitting.Unlock() //nolint:staticcheck // whoever was being admitted is now counted
	l.users.Wait()
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
