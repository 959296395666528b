package wording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"omacrew/resources/plain"
	"omacrew/store"
)

// Arguments lays out what a tool was called with: a command as it would be typed, and anything else as a line for each
// value, without JSON's quotes and escapes.
func Arguments(entry store.Entry, arguments string) string {
	if jobOf(entry) == running || isOurs(entry, outsideTool) {
		command := commandIn(arguments, entry.Subject)
		if command != "" {
			return "$ " + command
		}
	}
	if !json.Valid([]byte(arguments)) {
		return arguments
	}
	decoder := json.NewDecoder(strings.NewReader(arguments))
	decoder.UseNumber()
	o := outline{decoder: decoder}
	o.value("", "")
	return strings.TrimSpace(o.text.String())
}

func commandIn(arguments, subject string) string {
	var line struct{ Command, Cmd string }
	var words struct{ Command []string }
	_, _ = json.Unmarshal([]byte(arguments), &line), json.Unmarshal([]byte(arguments), &words) // one shape fits at most
	switch {
	case line.Command+line.Cmd != "":
		return line.Command + line.Cmd
	case len(words.Command) == 3 && strings.HasSuffix(words.Command[0], "sh") && strings.HasSuffix(words.Command[1], "c"):
		return words.Command[2]
	case len(words.Command) > 0:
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
			o.value(lead+name.(string)+": ", deeper)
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
