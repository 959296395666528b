// Package computertest has what tests of Screens and desktops share: pages that report what happens to them, ways
// to read a Screen's picture, and the servers that a desktop is made of.
package computertest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"omacrew/build-aux/testbed"
)

// prelude gives every page report(text), whose reports arrive in order.
const prelude = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<script>
let reporting = Promise.resolve()
const report = text => { reporting = reporting.then(() => fetch("/report", {method: "POST", body: text})) }
</script>
`

// Site serves pages on loopback, and collects what they report.
type Site struct {
	// URL has no slash at its end.
	URL     string
	reports chan string
}

// NewSite serves HTML by path until the test ends. A page reports by calling report(text), or by posting a form,
// which is reported as its encoded fields.
func NewSite(t testing.TB, pages map[string]string) *Site {
	s := &Site{reports: make(chan string, 1000)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			if body, err := io.ReadAll(r.Body); err == nil {
				s.reports <- string(body)
			}
		}
		fmt.Fprint(w, prelude, pages[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Expect waits for the next report, and fails the test unless it is as wanted.
func (s *Site) Expect(t testing.TB, want string) {
	t.Helper()
	if got := testbed.Receive(t, s.reports, fmt.Sprintf("the report %.80q", want)); got != want {
		t.Fatalf("the page reported\n%q, want\n%q", got, want)
	}
}

// Next waits for the next report.
func (s *Site) Next(t testing.TB) string {
	t.Helper()
	return testbed.Receive(t, s.reports, "a report")
}
