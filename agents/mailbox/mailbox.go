// Package mailbox is a queue between goroutines whose senders never wait.
package mailbox

import "sync"

// Box holds values until its one receiver takes them.
type Box[T any] struct {
	ready  chan struct{}
	mu     sync.Mutex
	values []T
}

// New returns an empty Box.
func New[T any]() *Box[T] { return &Box[T]{ready: make(chan struct{}, 1)} }

// Put adds a value.
func (b *Box[T]) Put(value T) {
	b.mu.Lock()
	b.values = append(b.values, value)
	b.mu.Unlock()
	select {
	case b.ready <- struct{}{}:
	default:
	}
}

// Ready delivers after a Put. The Box may be empty again by then.
func (b *Box[T]) Ready() <-chan struct{} { return b.ready }

// Take empties the Box and returns its values in the order they were put.
func (b *Box[T]) Take() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	values := b.values
	b.values = nil
	return values
}

// Len is the number of values waiting.
func (b *Box[T]) Len() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.values)
}
