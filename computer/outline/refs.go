package outline

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync/atomic"
)

// Numbers hands out the numbers of references. Whatever follows on from one [Refs] shares its Numbers, so that a
// reference to something that is gone never comes to mean something else.
type Numbers struct{ last atomic.Int64 }

// Refs ties short references to the things that they stand for. It is not safe for concurrent use.
type Refs[Target comparable] struct {
	numbers *Numbers
	refs    map[Target]string
	targets map[string]Target
}

// NewRefs returns a Refs with no reference in it.
func NewRefs[Target comparable](numbers *Numbers) *Refs[Target] {
	return &Refs[Target]{numbers: numbers, refs: map[Target]string{}, targets: map[string]Target{}}
}

// Issue returns a target's reference, which stays the same until it is forgotten.
func (r *Refs[Target]) Issue(target Target) string {
	ref, known := r.refs[target]
	if !known {
		ref = "e" + strconv.FormatInt(r.numbers.last.Add(1), 10)
		r.refs[target], r.targets[ref] = ref, target
	}
	return ref
}

// Resolve returns what a reference stands for. It takes one in brackets or capitals too.
func (r *Refs[Target]) Resolve(ref string) (Target, error) {
	target, known := r.targets[strings.ToLower(strings.Trim(ref, "[] "))]
	if !known {
		return target, &StaleError{ref}
	}
	return target, nil
}

// Len counts the references that have not been forgotten.
func (r *Refs[Target]) Len() int { return len(r.refs) }

// Forget drops the references to targets that are gone.
func (r *Refs[Target]) Forget(gone func(Target) bool) {
	maps.DeleteFunc(r.refs, func(target Target, _ string) bool { return gone(target) })
	maps.DeleteFunc(r.targets, func(_ string, target Target) bool { return gone(target) })
}

// StaleError refuses a reference to something that is gone, or was never the caller's.
type StaleError struct{ Ref string }

func (e *StaleError) Error() string {
	return fmt.Sprintf("the reference %q is stale or unknown; take one from the latest outline", e.Ref)
}
