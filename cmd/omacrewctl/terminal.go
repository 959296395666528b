package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
)

// cli is where the verbs read and write.
type cli struct {
	in   io.Reader
	out  io.Writer
	json bool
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

// remark keeps what is said on the side out of a script's way.
func remark(text string) {
	if text != "" {
		fmt.Fprintln(os.Stderr, printable(text))
	}
}
