package browser

import "testing"

func TestAddress(t *testing.T) {
	for text, want := range map[string]string{
		"https://example.org/a?b#c": "https://example.org/a?b#c",
		" example.org/a:b ":         "https://example.org/a:b",
		"example.org:8443":          "https://example.org:8443",
		"localhost:3000/x":          "http://localhost:3000/x",
		"[::1]:80":                  "http://[::1]:80",
		"/srv/a b.html":             "file:///srv/a%20b.html",
		"about:blank":               "about:blank",
		"":                          "",
		"https://":                  "",
		"two words":                 "",
		"javascript:alert(1)":       "",
		"mailto:ada@example.org":    "",
		"ftp://example.org":         "",
	} {
		if got, err := Address(text); got != want || (err != nil) != (want == "") {
			t.Errorf("Address(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}
