package browser

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
)

// essence is the letters and digits of a text, in lower case.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// number reads an amount, which may have a sign of a currency, and marks between its thousands.
func number(text string) (*big.Rat, bool) {
	bare := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || r == '%' || r == '\'' {
			return -1
		}
		return r
	}, text)
	if !numberForm.MatchString(bare) {
		return nil, false
	}
	if thousands.MatchString(bare) {
		return new(big.Rat).SetString(strings.ReplaceAll(bare, ",", ""))
	}
	if dottedThousands.MatchString(bare) {
		bare = strings.ReplaceAll(bare, ".", "")
	}
	return new(big.Rat).SetString(strings.ReplaceAll(bare, ",", "."))
}

var (
	numberForm      = regexp.MustCompile(`^[-+]?[\d.,]*\d$`)
	thousands       = regexp.MustCompile(`^[-+]?\d{1,3}(,\d{3})+(\.\d+)?$`)
	dottedThousands = regexp.MustCompile(`^[-+]?\d{1,3}(\.\d{3})+,\d+$`)
	// padded is such as a postcode, whose first zero counts.
	padded = regexp.MustCompile(`^0\d`)
)

// isReformatted reports whether a field holds what was typed in another form, as one for a card's number does. An amount
// must keep its value, so “1250” is not “12.50”.
func isReformatted(typed, held string) bool {
	a, typedNumber := number(typed)
	b, heldNumber := number(held)
	if typedNumber && heldNumber {
		return a.Cmp(b) == 0 && (!padded.MatchString(typed) || strings.HasPrefix(essence(held), "0"))
	}
	return essence(typed) != "" && essence(typed) == essence(held)
}
