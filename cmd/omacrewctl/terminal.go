package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// cli is where the verbs read and write.
type cli struct {
	in   io.Reader
	out  io.Writer
	json bool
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
