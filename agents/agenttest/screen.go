package agenttest

import (
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"omacrew/build-aux/testbed"
)

// Screen collects what is written to a terminal. It is safe for concurrent use.
type Screen struct {
	mu      sync.Mutex
	written strings.Builder
	// grown is closed by the next write.
	grown chan struct{}
}

// Write implements [io.Writer].
func (s *Screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.grown != nil {
		close(s.grown)
		s.grown = nil
	}
	return s.written.Write(data)
}

// Raw is all that has been written.
func (s *Screen) Raw() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.written.String()
}

// unseen matches escape sequences, and the space that programs often draw by moving the cursor.
var unseen = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(\a|\x1b\\)|\s`)

// Has reports whether some words have been written, however they were spaced and coloured.
func (s *Screen) Has(words string) bool {
	return strings.Contains(unseen.ReplaceAllString(s.Raw(), ""), unseen.ReplaceAllString(words, ""))
}

// Await waits until the Screen has some words.
func (s *Screen) Await(t testing.TB, words string) {
	t.Helper()
	deadline := time.After(testbed.Patience)
	for {
		grown := make(chan struct{})
		s.mu.Lock()
		s.grown = grown
		s.mu.Unlock()
		if s.Has(words) {
			return
		}
		select {
		case <-grown:
		case <-deadline:
			shown := strings.Join(strings.Fields(unseen.ReplaceAllString(s.Raw(), " ")), " ")
			t.Fatalf(
				"gave up waiting for %q on the terminal, which ends with: %s",
				words,
				shown[max(0, len(shown)-2000):],
			)
		}
	}
}
