package plugins_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/mcpconfig"
)

func TestAnImportedFileIsReadWholeOrRefused(t *testing.T) {
	r := newRig(t)
	const config = `{"café": {"command": "true", "disabled": true}}`
	latin1 := strings.ReplaceAll(config, "é", "\xe9")
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for name, c := range map[string]struct{ saved, refusal string }{
		"UTF-16":                            {saved: must(utf16.String(config))},
		"Latin-1":                           {latin1, "cannot be read as UTF-8"},
		"Latin-1 after a byte order mark":   {"\uFEFF" + latin1, "cannot be read as UTF-8"},
		"too large, and cut in a character": {strings.Repeat("é", mcpconfig.MaxSize), "larger than"},
		"too large, in UTF-16": {must(utf16.String(config + strings.Repeat(" ", mcpconfig.MaxSize))),
			"larger than"},
	} {
		path := filepath.Join(r.home, "mcp.json")
		r.check(os.WriteFile(path, []byte(c.saved), 0o600))
		var imported []plugins.Imported
		text, err := plugins.ReadImport(path)
		if err == nil {
			imported, err = r.Import(t.Context(), granttest.Person, text)
		}
		if c.refusal == "" && (err != nil || imported[0].Name != "café") {
			t.Errorf("%s: got %v, %v", name, imported, err)
		}
		if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		}
	}
}
