package crew

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"omacrew/resources/i18n"
)

var (
	homePrefix  = regexp.MustCompile(`^(~|\$HOME)(/|$)`)
	shellEscape = regexp.MustCompile(`\\(.)`)
)

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && homePrefix.MatchString(path) {
		return filepath.Join(home, homePrefix.ReplaceAllString(path, ""))
	}
	return path
}

// readPath takes a path as people type it, or paste it from a terminal or a file manager. A name that really has
// such quotes, spaces or backslashes is left alone.
func readPath(typed string) string {
	path := expandHome(typed)
	if _, err := os.Stat(path); err != nil {
		path = strings.TrimSpace(typed)
		if last := len(path) - 1; last > 0 && path[0] == path[last] && (path[0] == '"' || path[0] == '\'') {
			path = path[1:last]
		} else {
			path = shellEscape.ReplaceAllString(path, "$1")
		}
		if link, err := url.Parse(path); err == nil && link.Scheme == "file" {
			path = link.Path
		}
	}
	return filepath.Clean(expandHome(path))
}

// ResolveFolder takes a path as people type or paste it, and returns it in full if it is a folder.
func ResolveFolder(typed string) (string, error) {
	path := readPath(typed)
	if !filepath.IsAbs(path) {
		return "", i18n.Errorf("“%s” is not a full path. Begin it with / or ~/.", typed)
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", i18n.Errorf("There is no folder %s.", path)
	case !info.IsDir():
		return "", i18n.Errorf("%s is a file, not a folder.", path)
	}
	return path, nil
}

// resolveFolder also accepts a Shared Workspace that is not there, since the next Turn creates it.
func (c *Crew) resolveFolder(typed string) (string, error) {
	if typed == c.config.Workspace {
		return typed, nil
	}
	return ResolveFolder(typed)
}
