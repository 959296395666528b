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

// Hider replaces each value, also as JSON or an address would spell it, with [Mask].
func Hider(values ...string) *strings.Replacer {
	var forms []string
	for _, value := range values {
		if quoted, _ := json.Marshal(value); value != "" { // a string always encodes
			forms = append(forms, value, string(quoted[1:len(quoted)-1]), url.QueryEscape(value))
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) // one may begin with another
	var pairs []string
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, Mask)
	}
	return strings.NewReplacer(pairs...)
}
