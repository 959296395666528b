package i18n

import (
	"cmp"
	"slices"
	"strings"
)

// languages names the catalogues to try, best first, by the rules of the C library, which translates for GTK.
func languages(getenv func(string) string) (names []string) {
	locale := cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG"), "C")
	if untranslated(locale) {
		return nil
	}
	for wanted := range strings.SplitSeq(cmp.Or(getenv("LANGUAGE"), locale), ":") {
		if untranslated(wanted) {
			break
		}
		wanted, modifier, modified := strings.Cut(wanted, "@")
		regional, _, _ := strings.Cut(wanted, ".")
		language, _, _ := strings.Cut(regional, "_")
		variants := []string{regional, language}
		if modified {
			variants = []string{regional + "@" + modifier, language + "@" + modifier, regional, language}
		}
		for _, name := range variants {
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func untranslated(locale string) bool { return locale == "C" || locale == "POSIX" }
