// Package crewtest serves the tests that run a Crew in their own process.
package crewtest

import (
	"time"

	"omacrew/build-aux/testbed"
)

// Subscription is the crew's, which this package is too low in the layout to import.
type Subscription[Change any] interface {
	Ready() <-chan struct{}
	Take() []Change
	Close()
}

// Await looks again after each announced change, so it also proves that the change was announced. It reports false
// once [testbed.Patience] has run out, and closes the Subscription either way.
func Await[Change any](changes Subscription[Change], happened func() bool) bool {
	defer changes.Close()
	for deadline := time.After(testbed.Patience); !happened(); changes.Take() {
		select {
		case <-changes.Ready():
		case <-deadline:
			return false
		}
	}
	return true
}
