package folders

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// newFolders makes the folders "work" and "shared" of a Bot beside one that is not its own. Each file holds its path.
func newFolders(t *testing.T) (top string, own Set) {
	top = resolved(t.TempDir())
	at := func(name string) string { return filepath.Join(top, name) }
	var errs []error
	for _, name := range []string{
		"work/a.png", "work/old/limiter.py", "work/shop/limiter.py", "work/node_modules/x.js", "shared/b.png",
		"private/c.png", "workshop/d.png", "its-home/e.png", "e.png",
	} {
		errs = append(errs, os.MkdirAll(filepath.Dir(at(name)), 0o700), os.WriteFile(at(name), []byte(name), 0o600))
	}
	err := errors.Join(append(errs,
		os.Chtimes(at("work/old/limiter.py"), time.Time{}, time.Now().Add(-time.Hour)),
		os.Symlink("a.png", at("work/inside.png")),
		os.Symlink("../private/c.png", at("work/relative.png")),
		os.Symlink(at("private/c.png"), at("work/absolute.png")),
		os.Symlink(at("private"), at("work/swapped")),
		syscall.Mkfifo(at("work/pipe.png"), 0o600),
	)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", top)
	return top, Set{
		Own: []string{at("work"), at("work/swapped"), at("shared")}, Private: map[string]string{top: at("its-home")},
	}
}

func TestOnlyWhatLiesInTheFoldersIsRead(t *testing.T) {
	top, own := newFolders(t)
	for name, want := range map[string]string{
		"a.png": "work/a.png", "shop/../a.png": "work/a.png", "inside.png": "work/a.png", "~/work/a.png": "work/a.png",
		"b.png": "shared/b.png", top + "/shared/b.png": "shared/b.png", "../shared/b.png": "shared/b.png",
		"~/e.png": "its-home/e.png",

		"../private/c.png": "", top + "/private/c.png": "", top + "/work/../private/c.png": "", "~/private/c.png": "",
		"relative.png": "", "absolute.png": "", "swapped/c.png": "", "c.png": "", top + "/workshop/d.png": "",
		"pipe.png": "", "shop": "", "gone.png": "",
	} {
		if got, err := own.Read(name); string(got) != want || (err == nil) != (want != "") {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
}

func TestFind(t *testing.T) {
	top, own := newFolders(t)
	own.Own = []string{own.Own[0], own.Own[2]}
	for _, c := range []struct {
		name, want string
		disguised  bool
	}{
		{"old/limiter.py", "work/old/limiter.py", false},
		{"limiter.py", "work/shop/limiter.py", false},
		{"b.png", "shared/b.png", false},
		{"~/e.png", "its-home/e.png", false},
		{"shop/", "work/shop", false},
		{top + "/private/c.png", "private/c.png", false},
		{"~/private/c.png", "private/c.png", false},
		{"../private/c.png", "private/c.png", true},
		{top + "/work/../private/c.png", "private/c.png", true},
		{top + "/work/absolute.png", "private/c.png", true},
	} {
		got, err := own.Find(t.Context(), c.name)
		if err != nil || got.Path != filepath.Join(top, c.want) || got.Disguised != c.disguised {
			t.Errorf("%s gave %+v, %v", c.name, got, err)
		}
	}
	for _, name := range []string{"x.js", "imiter.py", "/gone"} {
		if got, err := own.Find(t.Context(), name); err == nil {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func TestAFileGoesToAViewerOnlyIfItIsWhatItsNameSays(t *testing.T) {
	top, own := newFolders(t)
	if err := os.WriteFile(filepath.Join(top, "work/bill.PDF"), []byte("%PDF-1.7"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"bill.PDF": true, "shop": true, "a.png": false, "pipe.png": false} {
		if got, err := own.Find(t.Context(), name); err != nil || got.Viewed != want {
			t.Errorf("%s gave %+v, %v", name, got, err)
		}
	}
}
