package markdown

import "strings"

// OpensWithoutAsking reports whether a link is safe to hand to the desktop unconfirmed: http, https or mailto.
func OpensWithoutAsking(uri string) bool {
	for _, scheme := range []string{"http:", "https:", "mailto:"} {
		if len(uri) > len(scheme) && strings.EqualFold(uri[:len(scheme)], scheme) {
			return true
		}
	}
	return false
}
