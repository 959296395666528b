package paths

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestAnIndexLeavesOutWhatIsIgnoredOrLiesBehindALink(t *testing.T) {
	repository := folderWith(t, map[string]string{
		".git/HEAD": "", ".gitignore": "*.log\r\n/app/build/\r\n", "app/.gitignore": "secret*\n!secret.md\n",
		"app/a.log": "", "app/build/out": "", "app/secret.key": "", "app/secret.md": "", "app/node_modules/x/y.js": "",
		"app/src/my file.go": "", "app/two\nlines": "",
	})
	other := folderWith(t, map[string]string{"notes.md": ""})
	if err := os.Symlink(other, filepath.Join(repository, "app/link")); err != nil {
		t.Fatal(err)
	}
	got := Read(t.Context(), filepath.Join(repository, "app"), other, filepath.Join(other, "gone"))
	want := Index{".gitignore", "link", "secret.md", "src/", "src/my file.go", other + "/notes.md"}
	if !slices.Equal(got, want) {
		t.Errorf("the paths are\n%q, want\n%q", got, want)
	}
}

func TestTheLikeliestPathComesFirst(t *testing.T) {
	index := Index{
		"docs/", "shop/", "docs/last-item-in-tier.md", "shop/limiter.py", "shop/tests/", "shop/tests/test_limiter.py",
		"Übersicht.md",
	}
	for query, want := range map[string]string{
		"limiter": "shop/limiter.py", "LIM": "shop/limiter.py", "shlmtr": "shop/limiter.py", "tests": "shop/tests/",
		"testlim": "shop/tests/test_limiter.py", "shop/": "shop/tests/", "über": "Übersicht.md", "": "docs/",
	} {
		if got := index.Match(t.Context(), query, 3); len(got) == 0 || len(got) > 3 || got[0] != want {
			t.Errorf("%q finds %q, want %q first", query, got, want)
		}
	}
	if got := index.Match(t.Context(), "zzz", 3); len(got) > 0 {
		t.Errorf("letters that no path has find %q", got)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if got := index.Match(ended, "lim", 3); len(got) > 0 {
		t.Errorf("a search that was called off finds %q", got)
	}
}
