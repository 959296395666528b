package main

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"omacrew/resources/i18n"
	"omacrew/resources/plain"
)

// maxInput is the most that is read from standard input. The app's own limits are lower.
const maxInput = 5 << 20

// textKind is what a TEXT argument is for.
type textKind int

const (
	// sentText is a Message that can have attachments, and queuedText one that cannot be given any.
	sentText textKind = iota
	queuedText
	instructionsText
	memoryText
	answerText
	secretText
	addressText
	importedText
)

func (k textKind) tooLong() string {
	switch k {
	case instructionsText:
		return i18n.T("The Instructions are too long.")
	case memoryText:
		return i18n.T("The Memory is too long.")
	case answerText:
		return i18n.T("The answer is too long.")
	case secretText:
		return i18n.T("The secret is too long.")
	case addressText:
		return i18n.T("The address is too long.")
	case importedText:
		return i18n.T("The text to import is too long.")
	case sentText, queuedText:
	}
	return i18n.T("The Message is too long.")
}

// refusal joins sentences into an error, and suggests an attachment where there can be one.
func (k textKind) refusal(sentences ...string) error {
	if k == sentText {
		sentences = append(sentences, i18n.T("You can attach it as a file instead."))
	}
	return errors.New(strings.Join(sentences, " "))
}

// text returns a TEXT argument, reading standard input for "-".
func (c *cli) text(argument string, kind textKind) (string, error) {
	if argument == "-" {
		read, err := io.ReadAll(io.LimitReader(plain.Decode(c.in), maxInput+1))
		if err != nil {
			return "", err
		}
		if len(read) > maxInput {
			return "", kind.refusal(kind.tooLong(), i18n.Sprintf("omacrewctl reads at most %d MiB.", maxInput>>20))
		}
		argument = string(read)
		// The program before the pipe has most likely failed.
		if (kind == memoryText || kind == instructionsText) && strings.TrimSpace(argument) == "" {
			return "", i18n.Errorf(
				`Standard input was empty, so nothing has changed. To clear the text, give "" instead.`,
			)
		}
	}
	if !utf8.ValidString(argument) || strings.ContainsRune(argument, 0) {
		return "", kind.refusal(i18n.T("The text is not UTF-8. Convert it with iconv."))
	}
	return argument, nil
}
