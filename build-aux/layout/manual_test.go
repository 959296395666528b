package layout

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// maxManualWords keeps the manual short enough to be read. The pages in docs/reference do not count.
const maxManualWords = 14_000

var (
	codeBlock    = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan     = regexp.MustCompile("`[^`]*`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// pages lists the files that match patterns, which are relative to the root of the checkout.
func pages(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join("..", "..", pattern))
		if err != nil || len(matches) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		paths = append(paths, matches...)
	}
	return paths
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		name := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func TestTheManualStaysShort(t *testing.T) {
	words := 0
	for _, path := range pages(t, "docs/*.md") {
		words += len(strings.Fields(readPage(t, path)))
	}
	if words >= maxManualWords {
		t.Errorf("docs/*.md have %d words, and must stay under %d. Move look-up material to docs/reference.",
			words, maxManualWords)
	}
}

func TestLinksInTheManualResolve(t *testing.T) {
	for _, path := range pages(t, "README.md", "CHANGELOG.md", "docs/*.md", "docs/*/*.md") {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(readPage(t, path), ""), "")
		for _, match := range markdownLink.FindAllStringSubmatch(prose, -1) {
			link := match[1]
			if strings.Contains(link, ":") {
				continue // an address on the web
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is missing", path, link)
			} else if anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor) {
				t.Errorf("%s links to %s, but the page has no such heading", path, link)
			}
		}
	}
}
