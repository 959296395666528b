package view

// Pool keeps widgets for reuse. A widget with Go handlers is freed late or never, so views that come and go by
// the hundred are recycled instead of dropped.
type Pool[T any] struct {
	// New makes one when none is spare.
	New   func() T
	spare []T
}

// Get returns a spare or a new one.
func (p *Pool[T]) Get() T {
	last := len(p.spare) - 1
	if last < 0 {
		return p.New()
	}
	item := p.spare[last]
	p.spare = p.spare[:last]
	return item
}

// Put takes back one that is no longer shown.
func (p *Pool[T]) Put(item T) { p.spare = append(p.spare, item) }
