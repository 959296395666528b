package main

import (
	"net/url"
	"os"
	"strings"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

// openPages is the program in its role as [client.OpenerName].
func (f linkFolder) openPages(pages []string) error {
	if len(pages) == 0 || strings.HasPrefix(pages[0], "-") {
		return i18n.Errorf("Usage: %s", client.OpenerName+" URL|FILE")
	}
	for _, page := range pages {
		if _, err := os.Stat(page); err == nil {
			page = (&url.URL{Scheme: "file", Path: absolute(page)}).String()
		}
		if _, err := callAt(
			f.socket(),
			client.OpenOnScreen,
			client.Page{URL: page, Thread: os.Getenv(client.ThreadVariable)},
		); err != nil {
			return err
		}
	}
	return nil
}
