package markdown

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Place is a file or a folder that a link names.
type Place struct {
	// Path may be relative, or begin with "~/".
	Path string
	// Line counts from 1, and is zero if the link names none.
	Line int
}

// lineSuffix is how compilers, editors and forges name a line, a column or a range.
const lineSuffix = `(?::(\d+)(?:[:-]\d+)*|#L(\d+)(?:C\d+)?(?:-L?\d+(?:C\d+)?)?)`

var (
	endsInLine = regexp.MustCompile(lineSuffix + `$`)
	scheme     = regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//|www\.)`)
)

// PlaceOf reads the destination of a link. It reports false for an address with a scheme other than "file".
func PlaceOf(destination string) (Place, bool) {
	var place Place
	name := destination
	found := endsInLine.FindStringSubmatch(name)
	if found != nil {
		place.Line, _ = strconv.Atoi(cmp.Or(found[1], found[2])) // too large a number is the last line
		name = strings.TrimSuffix(name, found[0])
	}
	name, _, _ = strings.Cut(name, "#")
	local, isFile := strings.CutPrefix(name, "file:///")
	switch {
	case isFile:
		name = "/" + local
	case name == "" || scheme.MatchString(name):
		return Place{}, false
	case scheme.MatchString(destination) && !strings.Contains(name, ".") && !isFileName(name): // as in "tel:555"
		return Place{}, false
	}
	decoded, err := url.PathUnescape(name)
	if err == nil {
		name = decoded
	}
	place.Path = name
	return place, true
}

var (
	// pathLike matches a word that may be a path. In running text, East Asian characters end it as a space would.
	pathLike   = regexp.MustCompile(`[\p{Latin}\d_~./@+-]+` + lineSuffix + `?`)
	pathInCode = regexp.MustCompile(`^[\pL\d_~./@+\[\]-]+` + lineSuffix + `?$`)
	// rooted matches what begins as only a path does. Others that begin with a slash are mostly routes or commands.
	rooted   = regexp.MustCompile(`^(?:~|\.\.?|/(?:home|etc|tmp|usr|var|opt|mnt|srv|root))/[^/]`)
	siteName = regexp.MustCompile(`^[^/]+\.(?:com|org|net|io|dev|js)/`)

	// extensions leaves out those that are more often the name of a method or a field, such as "log" and "env".
	extensions = strings.Fields(
		`astro bash c cc cfg cjs clj cmake conf cpp cs css csv dart diff el erl ex exs fish gif go
		gradle graphql h hpp hs htm html ini ipynb java jpeg jpg js json jsonc jsonl jsx kt kts lua md mdx mjs ml nix patch
		pdf php pl png po proto ps1 py pyi qml rb rs rst sass scala scss sh sql svelte svg swift tex tf toml ts tsv tsx txt
		vim vue webp xml yaml yml zig zsh`,
	)
	wholeNames = strings.Fields(`Makefile Dockerfile Gemfile Justfile PKGBUILD go.mod go.sum meson.build Cargo.lock
		.gitignore .env .bashrc .zshrc`)
	anyExtension = regexp.MustCompile(`^\.[a-z][a-z0-9]{0,6}$`)
)

func isFileName(name string) bool {
	name = path.Base(name)
	extension := path.Ext(name)
	return slices.Contains(wholeNames, name) ||
		extension != name && slices.Contains(extensions, strings.TrimPrefix(extension, "."))
}

// namesFile guesses whether a word is a path. A bare name counts only in code or with a line, since "Node.js" is none.
func namesFile(word string, inCode bool) bool {
	if !strings.ContainsAny(word, "./:") && !inCode {
		return false
	}
	place, isPlace := PlaceOf(word)
	name, inFolder := place.Path, strings.Contains(place.Path, "/")
	switch {
	case !isPlace || strings.Contains(name, "...") || siteName.MatchString(name):
		return false
	case rooted.MatchString(name):
		return true
	case isFileName(name):
		return inCode || inFolder || place.Line > 0
	}
	return inFolder && (inCode || place.Line > 0) && anyExtension.MatchString(path.Ext(name)) ||
		inCode && len(name) > 1 && strings.HasSuffix(name, "/") && name[0] != '/'
}

// pathsIn returns the start and the end of each path in running text.
func pathsIn(text string) (spans [][2]int) {
	if !strings.ContainsAny(text, "/:") {
		return nil
	}
	for _, at := range pathLike.FindAllStringIndex(text, -1) {
		word := strings.TrimRight(text[at[0]:at[1]], ".")
		if namesFile(word, false) {
			spans = append(spans, [2]int{at[0], at[0] + len(word)})
		}
	}
	return spans
}
