package diff

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"
)

// Version is a file or a link on one side of a patch. The zero value is none.
type Version struct {
	Path string
	// Mode has [fs.ModeSymlink] for a link, whose Content is its target.
	Mode    fs.FileMode
	Content []byte
}

func (v Version) exists() bool { return v.Path != "" }

func (v Version) gitMode() string {
	switch {
	case v.Mode&fs.ModeSymlink != 0:
		return "120000"
	case v.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// ObjectName is the SHA-1 name under which git would store some content.
func ObjectName(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (v Version) objectName() string {
	if !v.exists() {
		return strings.Repeat("0", 2*sha1.Size)
	}
	return ObjectName(v.Content)
}

// label names it in the header of a text's hunks.
func (v Version) label(side string) string {
	switch {
	case !v.exists():
		return "/dev/null"
	case strings.Contains(v.Path, " "): // the tab shows where the name ends
		return quote(side+v.Path) + "\t"
	}
	return quote(side + v.Path)
}

// Patch returns what "git apply" takes to turn one Version into the other, which is empty if git would see no
// difference. It is always valid UTF-8, since other content is encoded as binary.
func Patch(before, after Version) string {
	if before.exists() && after.exists() && before.Mode.Type() != after.Mode.Type() {
		return Patch(before, Version{}) + Patch(Version{}, after)
	}
	from, to := before.Path, after.Path
	var patch strings.Builder
	switch {
	case !before.exists():
		from = to
		fmt.Fprintf(&patch, "new file mode %s\n", after.gitMode())
	case !after.exists():
		to = from
		fmt.Fprintf(&patch, "deleted file mode %s\n", before.gitMode())
	case before.gitMode() != after.gitMode():
		fmt.Fprintf(&patch, "old mode %s\nnew mode %s\n", before.gitMode(), after.gitMode())
	}
	if from != to {
		fmt.Fprintf(&patch, "rename from %s\nrename to %s\n", quote(from), quote(to))
	}
	if !bytes.Equal(before.Content, after.Content) {
		writeContent(&patch, before, after)
	}
	if patch.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("diff --git %s %s\n%s", quote("a/"+from), quote("b/"+to), &patch)
}

func writeContent(patch *strings.Builder, before, after Version) {
	fmt.Fprintf(patch, "index %s..%s", before.objectName(), after.objectName())
	if before.exists() && after.exists() && before.gitMode() == after.gitMode() {
		patch.WriteString(" " + after.gitMode())
	}
	isReadable := func(v Version) bool { return IsText(v.Content) && utf8.Valid(v.Content) }
	if !isReadable(before) || !isReadable(after) {
		patch.WriteString("\nGIT binary patch\n")
		writeLiteral(patch, after.Content)
		writeLiteral(patch, before.Content) // for applying it in reverse
		return
	}
	fmt.Fprintf(patch, "\n--- %s\n+++ %s\n", before.label("a/"), after.label("b/"))
	d := Compare(string(before.Content), string(after.Content))
	for _, hunk := range d.Hunks {
		writeHunk(patch, d.Lines[hunk.From:hunk.To])
	}
}

func writeHunk(patch *strings.Builder, lines []Line) {
	var old, next extent
	for _, line := range lines {
		old.add(line.Old)
		next.add(line.New)
	}
	fmt.Fprintf(patch, "@@ -%d,%d +%d,%d @@\n", old.first, old.count, next.first, next.count)
	for _, line := range lines {
		patch.WriteString([]string{Same: " ", Removed: "-", Added: "+"}[line.Kind])
		patch.WriteString(line.Text)
		if !strings.HasSuffix(line.Text, "\n") {
			patch.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// extent is one side of a hunk.
type extent struct{ first, count int }

func (e *extent) add(number int) {
	if number == 0 {
		return
	}
	if e.count == 0 {
		e.first = number
	}
	e.count++
}

// writeLiteral deflates content, and writes it in git's base 85. Each line begins with a letter for its length.
func writeLiteral(patch *strings.Builder, content []byte) {
	const (
		letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
		digits  = "0123456789" + letters + "!#$%&()*+-;<=>?@^_`{|}~"
	)
	var deflated bytes.Buffer
	deflater := zlib.NewWriter(&deflated)
	_, _ = deflater.Write(content) // a Buffer takes all
	deflater.Close()
	fmt.Fprintf(patch, "literal %d\n", len(content))
	for line := range slices.Chunk(deflated.Bytes(), len(letters)) {
		patch.WriteByte(letters[len(line)-1])
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			copy(padded[:], group)
			value := binary.BigEndian.Uint32(padded[:])
			for place := uint32(85 * 85 * 85 * 85); place > 0; place /= 85 {
				patch.WriteByte(digits[value/place%85])
			}
		}
		patch.WriteByte('\n')
	}
	patch.WriteByte('\n')
}

// quote writes a name with unusual bytes as a string of C, as git does.
func quote(name string) string {
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	if quoted.Len() == len(name) {
		return name
	}
	return `"` + quoted.String() + `"`
}
