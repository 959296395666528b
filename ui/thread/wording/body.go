package wording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mvdan.cc/sh/v3/syntax"
	"regexp"
	"strings"

	"omacrew/resources/plain"
	"omacrew/store"
)

// Arguments lays out what a tool was called with: a command as it would be typed, and anything else as a line for each
// value, without JSON's quotes and escapes.
func Arguments(entry store.Entry, arguments string) string {
	command := ""
	if jobOf(entry) == running || isOurs(entry, outsideTool) {
		command = commandIn(arguments, entry.Subject)
	}
	rest := arguments
	if json.Valid([]byte(arguments)) {
		decoder := json.NewDecoder(strings.NewReader(arguments))
		decoder.UseNumber()
		o := outline{decoder: decoder, withoutCommand: command != ""}
		o.value("", "")
		rest = o.text.String()
	}
	if command != "" {
		rest = "$ " + command + "\n" + rest
	}
	return strings.TrimSpace(rest)
}

var throughShell = regexp.MustCompile(`^(?:/\S*/)?(?:ba|z|da)?sh -l?c$`)

func commandIn(arguments, subject string) string {
	var line struct{ Command, Cmd string }
	var words struct{ Command []string }
	_, _ = json.Unmarshal([]byte(arguments), &line), json.Unmarshal([]byte(arguments), &words) // one shape fits at most
	switch {
	case line.Command+line.Cmd != "":
		return strings.TrimSpace(line.Command + "\n" + line.Cmd)
	case len(words.Command) == 3 && throughShell.MatchString(words.Command[0]+" "+words.Command[1]):
		return words.Command[2]
	case len(words.Command) > 0:
		for i, word := range words.Command {
			words.Command[i], _ = syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash) // only NUL fails
		}
		return strings.Join(words.Command, " ")
	}
	return subject
}

// maxIndent keeps deep nesting from making the text far longer than its JSON.
const maxIndent = 24

// outline writes valid JSON as indented lines, in the order that it has.
type outline struct {
	decoder *json.Decoder
	text    bytes.Buffer
	// withoutCommand leaves out the one at the top, which is shown apart.
	withoutCommand bool
}

// value writes the next one after a lead, such as "name: ". What it holds goes on lines with that indent.
func (o *outline) value(lead, indent string) {
	token, _ := o.decoder.Token() // the JSON is valid
	deeper := indent[:min(len(indent), maxIndent)] + "  "
	switch token {
	case json.Delim('{'), json.Delim('['):
		if strings.HasSuffix(lead, ": ") {
			o.text.WriteString(strings.TrimSuffix(lead, " ") + "\n")
			lead = indent
		}
		for ; o.decoder.More(); lead = indent {
			if token == json.Delim('[') {
				o.value(lead+"- ", deeper)
				continue
			}
			name, _ := o.decoder.Token()
			written := o.text.Len()
			o.value(lead+name.(string)+": ", deeper)
			if o.withoutCommand && indent == "" && (name == "command" || name == "cmd") {
				o.text.Truncate(written)
			}
		}
		_, _ = o.decoder.Token() // which closes it
	case nil:
	default:
		o.text.WriteString(
			lead + strings.ReplaceAll(strings.TrimRight(fmt.Sprint(token), "\n"), "\n", "\n"+indent) + "\n",
		)
	}
}

// Output is what a tool has printed, as a terminal would leave it.
func Output(printed string) string { return strings.TrimRight(plain.Printed(printed), "\n") }

// LastLine is the last one of an output that says something.
func LastLine(printed string) string {
	text := strings.TrimSpace(plain.Printed(printed))
	return plain.Label(text[strings.LastIndexByte(text, '\n')+1:])
}
