package secrets

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Mask stands where a secret was.
const Mask = "••••"

// These turn Go's escapes into those of a browser's forms, and those of its encodeURIComponent.
var (
	asForm      = strings.NewReplacer("%2A", "*", "~", "%7E")
	asComponent = strings.NewReplacer("+", "%20", "%2A", "*", "%21", "!", "%27", "'", "%28", "(", "%29", ")")
)

// Hider replaces each value, also as JSON or an address would spell it, with [Mask].
func Hider(values ...string) *strings.Replacer {
	var forms []string
	for _, value := range values {
		if value != "" {
			inQuery := url.QueryEscape(value)
			forms = append(forms, value, inJSON(value, true), inJSON(value, false), inQuery, url.PathEscape(value),
				asForm.Replace(inQuery), asComponent.Replace(inQuery))
		}
	}
	// One may begin with another.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, Mask)
	}
	return strings.NewReplacer(pairs...)
}

// inJSON leaves out the quotes. Go escapes <, > and & as well, and most other languages do not.
func inJSON(value string, asGo bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(asGo)
	_ = encoder.Encode(value) // a string always encodes
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}
