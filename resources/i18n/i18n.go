// Package i18n translates the strings that a person sees, from the gettext catalogue installed beside the program.
// Text for a model or a log stays in English and does not pass through here.
package i18n

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/leonelquinteros/gotext"
)

// Domain is the gettext domain, which the .ui files use too.
const Domain = "omacrew"

// LocaleDir is the folder of catalogues for the prefix that the running program is installed in.
func LocaleDir() string {
	self, _ := os.Executable()
	return filepath.Join(filepath.Dir(self), "..", "share", "locale")
}

var catalogue = sync.OnceValue(func() *gotext.Locale {
	languages := cmp.Or(os.Getenv("LANGUAGE"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	first, _, _ := strings.Cut(languages, ":")
	locale := gotext.NewLocale(LocaleDir(), first)
	locale.AddDomain(Domain)
	return locale
})

// T translates a message.
func T(message string) string {
	translate := catalogue().GetD // as a value, so that vet does not take message for a format
	return translate(Domain, message)
}

// Sprintf translates a format and fills it in.
func Sprintf(format string, args ...any) string { return fmt.Sprintf(T(format), args...) }

// Errorf is [fmt.Errorf] with a translated format.
func Errorf(format string, args ...any) error { return fmt.Errorf(T(format), args...) }

// Plural translates the form that suits n, and fills in its one %d.
func Plural(one, many string, n int) string { return catalogue().GetND(Domain, one, many, n, n) }
