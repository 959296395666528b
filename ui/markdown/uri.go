package markdown

import (
	"regexp"
	"strings"
)

// addressPattern is a web address in running text. Its host needs no dot, so that "localhost" will do.
const addressPattern = `(?:https?|ftp)://(?:[-\w@:%.+~]*\w|\[[0-9a-fA-F:]+\](?::\d+)?)(?:[/#?][-\w@:%+.~#$!?&/=();,'^{}\[\]]*)?`

var (
	addressStart = regexp.MustCompile(`^` + addressPattern)
	wholeAddress = regexp.MustCompile(`^` + addressPattern + `$`)
)

// OpensWithoutAsking reports whether a link is safe to hand to the desktop unconfirmed: http, https or mailto.
func OpensWithoutAsking(uri string) bool {
	for _, scheme := range []string{"http:", "https:", "mailto:"} {
		if len(uri) > len(scheme) && strings.EqualFold(uri[:len(scheme)], scheme) {
			return true
		}
	}
	return false
}
