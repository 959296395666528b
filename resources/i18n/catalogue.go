package i18n

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"github.com/leonelquinteros/gotext/plurals"
)

// catalogue is a .mo file. Its messages are sorted, so it is searched as it lies and opening it costs one read.
type catalogue []byte

// Where the header of a .mo file has its fields.
const (
	magicAt        = 0
	countAt        = 8
	originalsAt    = 12
	translationsAt = 16

	magic = 0x950412de
)

// number is 0 beyond the end, as text is empty there, so that a damaged file only fails to translate.
func (c catalogue) number(offset int) int {
	if offset+4 > len(c) {
		return 0
	}
	return int(binary.LittleEndian.Uint32(c[offset:]))
}

func (c catalogue) text(tableAt, index int) []byte {
	entry := c.number(tableAt) + 8*index
	length, start := c.number(entry), c.number(entry+4)
	if start+length > len(c) {
		return nil
	}
	return c[start : start+length]
}

// forms returns the translations of a message, one for each plural form, or none.
func (c catalogue) forms(message string) []string {
	index, found := sort.Find(c.number(countAt), func(i int) int {
		singular, _, _ := bytes.Cut(c.text(originalsAt, i), []byte{0})
		return bytes.Compare([]byte(message), singular)
	})
	translated := c.text(translationsAt, index)
	if !found || len(translated) == 0 {
		return nil
	}
	return strings.Split(string(translated), "\x00")
}

// formFor applies the rule in the header, which is the translation of the empty message.
func (c catalogue) formFor(n int) int {
	_, rule, _ := strings.Cut(strings.Join(c.forms(""), ""), "plural=")
	rule, _, _ = strings.Cut(rule, ";")
	if rule == "" {
		return 0
	}
	expression, err := plurals.Compile(rule)
	if err != nil {
		return 0
	}
	return expression.Eval(uint32(n))
}

// catalogues are tried in turn for each message.
type catalogues []catalogue

func load(dir string, languages []string) (loaded catalogues) {
	for _, language := range languages {
		file, _ := os.ReadFile(filepath.Join(dir, language, "LC_MESSAGES", Domain+".mo"))
		if catalogue(file).number(magicAt) == magic {
			loaded = append(loaded, file)
		}
	}
	return loaded
}

func (all catalogues) singular(message string) string {
	for _, c := range all {
		if forms := c.forms(message); forms != nil && message != "" {
			return forms[0]
		}
	}
	return message
}

func (all catalogues) plural(one, many string, n int) string {
	form := many
	if n == 1 {
		form = one
	}
	for _, c := range all {
		if forms := c.forms(one); forms != nil {
			form = forms[min(c.formFor(n), len(forms)-1)]
			break
		}
	}
	if !strings.Contains(form, "%") {
		return form
	}
	return fmt.Sprintf(form, n)
}
