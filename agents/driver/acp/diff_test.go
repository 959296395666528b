package acp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
)

func TestAPartOfAFileIsPutInItsPlace(t *testing.T) {
	for name, c := range map[string]struct {
		file, old, new, input string
		made                  bool
		want                  string
	}{
		"before the edit": {file: "a\nb c\nd\n", old: "c", new: "x", want: "@@ -1,3 +1,3 @@\n a\n-b c\n+b x\n d\n"},
		"after the edit": {file: "a\nb c x\nd\n", old: "c", new: "c x", made: true,
			want: "@@ -1,3 +1,3 @@\n a\n-b c\n+b c x\n d\n"},
		"a whole file": {file: "a\nb", old: "a\nb", new: "a\nb\n",
			want: " a\n-b\n\\ No newline at end of file\n+b\n"},
		"Windows' ends": {file: "a\r\nb\r\nc\r\n", old: "b\nc", new: "b\nx",
			want: "@@ -1,3 +1,3 @@\n a\n b\n-c\n+x\n"},
		"everywhere": {file: "c\na\nc\n", old: "c", new: "x", input: `{"replace_all": true}`,
			want: "-c\n+x\n a\n-c\n+x\n"},
		"an unknown place": {file: "c\na\nc\n", old: "c", new: "x", want: "@@ -1 +1 @@\n-c\n+x\n"},
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(c.file), 0o600); err != nil {
			t.Fatal(err)
		}
		call := toolCall{
			input: json.RawMessage(c.input),
			diffs: []sdk.ToolCallContentDiff{{Path: path, OldText: &c.old, NewText: c.new}},
		}
		if got := call.diff(nil, c.made); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s gives\n%s", name, got)
		}
	}
}

func TestCodexKeepsThePersonsOwnConfiguration(t *testing.T) {
	for theirs, want := range map[string]string{
		``: `{"a":{"b":{"list":["ours"]}}}`,
		`{"model":"m","a":{"b":{"list":["theirs"]},"c":1}}`: `{"a":{"b":{"list":["theirs","ours"]},"c":1},"model":"m"}`,
		`{"a":{"b":false}}`: `{"a":{"b":{"enabled":false,"list":["ours"]}}}`,
	} {
		got, err := addToList(json.RawMessage(theirs), []string{"a", "b", "list"}, []string{"ours"})
		if string(got) != want {
			t.Errorf("%s gives %s, %v", theirs, got, err)
		}
	}
}
