package store

import (
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A gist has at most gistLength bytes, taken from the first gistSource bytes of a text.
const gistLength, gistSource = 280, 16 << 10

var (
	blockSigns  = regexp.MustCompile(`^(?:\s+|>|(?:#+|[*+|-]|\d+[.)]|\[[ x]\])\s)+`)
	inlineSigns = regexp.MustCompile("!?\\[([^\\]]*)\\]\\([^)]*\\)|\\*\\*([^*]+)\\*\\*|`([^`]+)`")
	cellBorder  = regexp.MustCompile(`\s*\|\s*`)
	sentenceEnd = regexp.MustCompile(`[.!?]\s+|[。！？]`)

	trouble = regexp.MustCompile(
		`(?i)\b(fail(s|ed|ing|ures?)?|errors?|red|broken?|blocked|crash(ed|es)?|overdue|expired|` +
			`(is|are|was|went) down|(could|can) ?not|couldn.t|can.t|fehler|fehlgeschlagen)\b|失败|错误|无法|[❌⚠🔴🚨]`,
	)
	noTrouble = regexp.MustCompile(`(?i)\b(no|0|zero|nothing|none|without|keine?)( \w+)? ` +
		`(fail\w*|errors?|broken?|blocked|crash\w*|overdue|fehler)\b|没有(失败|错误)`)
)

func saysSomething(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || standsAlone(r) }

// TellsOfTrouble goes by a list of words, and so can be wrong either way.
func TellsOfTrouble(sentence string) bool {
	return trouble.MatchString(noTrouble.ReplaceAllString(sentence, ""))
}

// gistOfReply is [gist], but begins with the first sentence that tells of trouble. A model may bury that behind a greeting,
// and end on a soothing line.
func gistOfReply(markdown string) string {
	sentences := sentencesOf(markdown)
	at := slices.IndexFunc(sentences, TellsOfTrouble)
	if at > 0 {
		sentences = slices.Concat(sentences[at:at+1], sentences[:at], sentences[at+1:])
	}
	return joinSentences(sentences)
}

// gist is the start of some Markdown, as one line of plain text.
func gist(markdown string) string { return joinSentences(sentencesOf(markdown)) }

// sentencesOf leaves out headings and code, unless there is nothing else.
func sentencesOf(markdown string) []string {
	var prose, rest []string
	inCode := false
	markdown = strings.ToValidUTF8(markdown[:min(len(markdown), gistSource)], "")
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			inCode = !inCode
			continue
		}
		text := withoutSigns(line)
		isHeading := strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
		switch {
		case text == "":
		case inCode || isHeading && !TellsOfTrouble(text) || !strings.ContainsFunc(text, saysSomething):
			rest = append(rest, text)
		default:
			prose = append(prose, splitSentences(text)...)
		}
	}
	if len(prose) == 0 {
		return rest
	}
	return prose
}

func withoutSigns(line string) string {
	if strings.HasPrefix(line, "|") {
		line = cellBorder.ReplaceAllString(strings.Trim(line, "| "), ", ")
	}
	line = blockSigns.ReplaceAllString(line, "")
	for range 2 { // bold may hold a link or code
		line = inlineSigns.ReplaceAllString(line, "$1$2$3")
	}
	return strings.TrimSpace(spaces.ReplaceAllString(line, " "))
}

func splitSentences(line string) (sentences []string) {
	start := 0
	for _, end := range sentenceEnd.FindAllStringIndex(line, -1) {
		sentences = append(sentences, strings.TrimSpace(line[start:end[1]]))
		start = end[1]
	}
	if start < len(line) {
		sentences = append(sentences, line[start:])
	}
	return sentences
}

// joinSentences puts a dot between those that have no stop of their own, such as the items of a list.
func joinSentences(sentences []string) string {
	joined := ""
	for _, sentence := range sentences {
		switch {
		case joined == "" || len(joined) > gistLength:
		case strings.TrimRight(joined, ".!?:,;。！？：") == joined:
			joined += " · "
		default:
			joined += " "
		}
		if len(joined) <= gistLength {
			joined += sentence
		}
	}
	if len(joined) > gistLength {
		return strings.TrimSpace(joined[:runeStart(joined, gistLength)]) + "…"
	}
	return joined
}

// gistOfTurn is that of its round, for the Turn of a member.
func gistOfTurn(tx *sql.Tx, turn int64) (string, error) {
	round, err := first(query(tx, single[int64],
		`SELECT coalesce((SELECT iif(`+isRound+`, coalesce(round, id), round) FROM turns WHERE id = ?), 0)`, turn))
	if err != nil {
		return "", err
	}
	if round == 0 {
		return gistOfTexts(tx, turn)
	}
	return gistOfRound(tx, round)
}

// gistOfTexts goes by the last that the Bot said. If that may only sign off, it also goes by what came shortly before and is
// a report or tells of trouble.
func gistOfTexts(tx *sql.Tx, turn int64) (string, error) {
	const signOff, report, looked = 80, 160, 4 // bytes, bytes and Entries
	latest, err := query(tx, single[string], `SELECT substr(text, 1, ?) FROM entries
		WHERE turn = ? AND kind = 'text' AND state != 'open' AND NOT hidden ORDER BY id DESC LIMIT ?`, gistSource, turn, looked)
	if len(latest) == 0 {
		return "", err
	}
	said := latest[0]
	for _, earlier := range latest[1:] {
		if len(said) < signOff && (len(earlier) > report || TellsOfTrouble(earlier)) {
			said = earlier + "\n\n" + said
		}
	}
	return gistOfReply(said), nil
}

// setGist records what a Thread was last about, unless that is empty.
func setGist(tx *sql.Tx, thread, gist string) error {
	if gist == "" {
		return nil
	}
	return exec(tx, `UPDATE threads SET last_line = ? WHERE id = ?`, gist, thread)
}
