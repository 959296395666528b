package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"omacrew/resources/i18n"
)

// maxInput is the most that is read from standard input. The app's own limits are lower.
const maxInput = 5 << 20

// cli is where the verbs read and write.
type cli struct {
	in   io.Reader
	out  io.Writer
	json bool
}

// text returns a TEXT argument, reading standard input for "-".
func (c *cli) text(argument string) (string, error) {
	if argument == "-" {
		read, err := io.ReadAll(io.LimitReader(transform.NewReader(c.in, textunicode.BOMOverride(transform.Nop)), maxInput+1))
		if err != nil {
			return "", err
		}
		if len(read) > maxInput {
			return "", i18n.Errorf("The text is too long. Attach it as a file instead.")
		}
		argument = string(read)
	}
	if !utf8.ValidString(argument) || strings.ContainsRune(argument, 0) {
		return "", i18n.Errorf("The text is not UTF-8. Convert it with iconv, or attach it as a file.")
	}
	return argument, nil
}

// absolute makes a path mean the same to the app, which runs in another folder.
func absolute(path string) string {
	if path == "" {
		return ""
	}
	if link, err := url.Parse(path); err == nil && strings.HasPrefix(path, "file://") {
		path = link.Path
	} else if below, ok := strings.CutPrefix(path+"/", "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return path // the app knows it
		}
		path = filepath.Join(home, below)
	}
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// show prints a verb's result as JSON, or else as plain prints it.
func show[R any](c *cli, result R, err error, plain func(R)) error {
	if err != nil {
		return err
	}
	if !c.json {
		if plain != nil {
			plain(result)
		}
		return nil
	}
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// table returns a printer of one aligned line for each item.
func table[T any](c *cli, cells func(T) []string) func([]T) {
	return func(items []T) {
		aligned := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
		for _, item := range items {
			row := cells(item)
			for i, cell := range row {
				row[i] = strings.Join(strings.Fields(printable(cell)), " ")
			}
			fmt.Fprintln(aligned, strings.TrimRight(strings.Join(row, "\t"), "\t"))
		}
		_ = aligned.Flush()
	}
}

func (c *cli) println(text string) { fmt.Fprintln(c.out, printable(text)) }

// printable drops the control characters with which an Agent's text could drive the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)
}
