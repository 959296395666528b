// Package mention finds the Bots that a Message to a Group names with an @. The store, the services and the composer all
// use it, so it imports nothing of ours.
package mention

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Everyone mentions all members.
const Everyone = "everyone"

// Found is what a text mentions.
type Found struct {
	// Members has indexes into the names, each once and in the order of the text.
	Members []int
	// Unknown has the words behind an @ that are no member's name. One that looks like a path is among them only if it
	// begins with a name, since that may be a slip.
	Unknown []string
}

var (
	codeSpan = regexp.MustCompile("``.+?``|`[^`]+`")
	// word is a name as far as anyone can tell without knowing it. A dot or a slash within makes it a path.
	word = regexp.MustCompile(`^[\pL\pN\pM_~./-]*[\pL\pN\pM_/]`)
)

// Find takes names in any case and spacing, and the longest that fits. An @ in code, in a quotation or in the middle of a
// word mentions nobody.
func Find(text string, names []string) Found {
	wanted := make([]string, len(names))
	for i, name := range names {
		wanted[i] = fold(name)
	}
	var found Found
	for _, line := range proseLines(text) {
		wordStart := 0
		for at, sign := range line {
			if sign == ' ' {
				wordStart = at + 1
			}
			if sign != '@' && sign != '＠' {
				continue
			}
			before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(line[max(at-8, 0):at], "_"))
			isInPath := before == '/' && line[wordStart] != '@'
			if !joins(before) && !isInPath && before != '@' {
				found.add(line[at+utf8.RuneLen(sign):], wanted)
			}
		}
	}
	return found
}

// proseLines leaves out quotations and code.
func proseLines(text string) (lines []string) {
	fence := ""
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(line, "~~~"),
			strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"):
			fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
		case !strings.HasPrefix(line, ">"):
			lines = append(lines, codeSpan.ReplaceAllString(line, " "))
		}
	}
	return lines
}

// add reads what follows an @.
func (f *Found) add(rest string, names []string) {
	const longest = 400 // bytes, which is more than any name has
	rest = strings.ToValidUTF8(rest[:min(len(rest), longest)], "")
	first, _ := utf8.DecodeRuneInString(rest)
	if unicode.IsSpace(first) {
		return
	}
	folded := strings.TrimPrefix(fold(rest), `"`)
	best := -1
	for i, name := range names {
		if begins(folded, name) && (best < 0 || len(name) > len(names[best])) {
			best = i
		}
	}
	typed := word.FindString(rest)
	stem := typed[:strings.IndexAny(typed+"/", "./")]
	switch {
	case best >= 0:
		f.addMember(best)
	case begins(folded, Everyone):
		for i := range names {
			f.addMember(i)
		}
	case unicode.IsLetter(first) && (stem == typed || slices.Contains(names, fold(stem))):
		f.addUnknown(typed)
	}
}

func (f *Found) addMember(index int) {
	if !slices.Contains(f.Members, index) {
		f.Members = append(f.Members, index)
	}
}

func (f *Found) addUnknown(typed string) {
	const most = 100 // a pasted log may have thousands
	if len(f.Unknown) < most && !slices.Contains(f.Unknown, typed) {
		f.Unknown = append(f.Unknown, typed)
	}
}

// begins reports whether a text begins with a whole name, and not with a longer word or a path.
func begins(text, name string) bool {
	rest, hasName := strings.CutPrefix(text, name)
	unmarked := strings.TrimLeft(rest, "_")
	if unmarked == "" || !joins([]rune(unmarked)[0]) {
		rest = unmarked // the end of emphasis
	}
	next, size := utf8.DecodeRuneInString(rest)
	after, _ := utf8.DecodeRuneInString(rest[size:])
	isLonger := joins(next) || next == '/' && after != '@' || (next == '.' || next == '-') && joins(after)
	return hasName && !isLonger
}

// joins reports whether a character makes one word with its neighbour. Scripts without spaces never do.
func joins(r rune) bool {
	isWordPart := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
	return isWordPart && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func fold(text string) string {
	return cases.Fold().String(norm.NFKC.String(strings.Join(strings.Fields(text), " ")))
}

// Completes reports whether the letters typed behind an @ begin a name, or one of its words.
func Completes(letters, name string) bool {
	return strings.Contains(" "+fold(name), " "+fold(letters))
}
