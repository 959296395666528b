package snapshot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"omacrew/build-aux/figure"
	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type rig struct {
	*Store
	t      testing.TB
	folder string
}

func newRig(t testing.TB, limits Limits) rig {
	limits.FreeSpace = 0
	return rig{must(Open(testbed.Dir(t), limits)), t, testbed.Dir(t)}
}

func (r rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r rig) write(name, content string) {
	r.check(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.check(os.WriteFile(r.path(name), []byte(content), 0o644))
}

func (r rig) take() Entry { return must(r.Take(r.t.Context(), r.folder)) }

// expect takes a snapshot, and checks how it differs from an earlier one.
func (r rig) expect(before Entry, want ...string) Entry {
	r.t.Helper()
	kinds := []string{Absent: "absent", File: "file", Link: "link", Folder: "folder", Unkept: "unkept"}
	var got []string
	after := r.take()
	for _, change := range must(r.Compare(before, after)) {
		got = append(got, fmt.Sprintf("%s: %s to %s", change.Path, kinds[change.Before.Kind], kinds[change.After.Kind]))
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the changes are\n%q, want\n%q", got, want)
	}
	return after
}

func (r rig) read(top Entry, name string) string {
	return string(must(r.Read(must(r.Tree(top).At(name)).Hash)))
}

func TestEveryKindOfChangeIsSeen(t *testing.T) {
	r := newRig(t, UsualLimits)
	for _, name := range []string{"edited", "gone/file", "grows", "run.sh", "same", "inner/.git/HEAD", "inner/code"} {
		r.write(name, "one\r\n")
	}
	before := r.take()
	r.write("edited", "two\r\n")
	r.write("inner/.git/HEAD", "moved")
	r.write("inner/code", "nested")
	r.write("odd\n\xff", "")
	r.check(os.RemoveAll(r.path("gone")))
	r.check(os.Remove(r.path("grows")))
	r.write("grows/leaf", "")
	r.check(os.Chmod(r.path("run.sh"), 0o750))
	r.check(os.Symlink("/etc", r.path("link")))
	r.check(syscall.Mkfifo(r.path("pipe"), 0o600))
	after := r.expect(before, "edited: file to file", "gone: folder to absent", "gone/file: file to absent",
		"grows: file to folder", "grows/leaf: absent to file", "inner/code: file to file", "link: absent to link",
		"odd\n\xff: absent to file", "pipe: absent to unkept", "run.sh: file to file")
	if was, link := r.read(before, "edited"), r.read(after, "link"); was != "one\r\n" || link != "/etc" {
		t.Errorf("it has kept %q and %q", was, link)
	}
}

func TestIgnoringAFolderDoesNotLookLikeDeletingIt(t *testing.T) {
	r := newRig(t, Limits{File: 20, IgnoredFile: 10, Files: 100, Bytes: 1000})
	r.write("app/modules/big", "code")
	r.write("app/.env", "KEY=1")
	r.write("app/run.log", "fifteen letters")
	r.write("film", strings.Repeat("x", 21))
	before := r.take()
	r.write("app/.gitignore", "modules/\r\n.e*\n*.log")
	r.write("app/.env", "KEY=2")
	r.write("film", strings.Repeat("x", 22))
	after := r.expect(before, "app/.env: file to file", "app/.gitignore: absent to file",
		"app/modules: folder to unkept", "app/run.log: file to unkept", "film: unkept to unkept")
	if !must(r.Tree(after).At("app/.env")).Ignored || must(r.Tree(after).At("app/modules/big")).Kind != Unkept {
		t.Error("what is ignored is not marked")
	}
	r.write("app/.gitignore", "")
	r.expect(after, "app/.gitignore: file to file", "app/modules: unkept to folder", "app/run.log: unkept to file")
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	r := newRig(t, UsualLimits)
	r.write("notes", "one")
	modified := must(os.Stat(r.path("notes"))).ModTime()
	before := r.take()
	r.write("notes", "two")
	r.check(os.Chtimes(r.path("notes"), modified, modified))
	r.expect(before, "notes: file to file")
}

func TestAFolderPastALimitIsRefusedBeforeAnythingIsStored(t *testing.T) {
	for refusal, limits := range map[string]Limits{
		"more than 2 files": {File: 1 << 20, Files: 2, Bytes: 9 << 20},
		"more than 2 MiB":   {File: 1 << 20, Files: 9, Bytes: 2 << 20},
		"nearly full":       {File: 1 << 20, Files: 9, Bytes: 9 << 20, FreeSpace: 1 << 60},
	} {
		r := newRig(t, limits)
		r.limits = limits
		for _, name := range []string{"a", "b", "c"} {
			r.write(name, strings.Repeat(name, 1<<20))
		}
		_, err := r.Take(t.Context(), r.folder)
		if stored := must(os.ReadDir(r.dir)); err == nil || !strings.Contains(err.Error(), refusal) || len(stored) > 1 {
			t.Errorf("got %v and %v, want %q", err, stored, refusal)
		}
	}
	r := newRig(t, UsualLimits)
	if _, err := r.Take(t.Context(), "/"); err == nil || !strings.Contains(err.Error(), "own data") {
		t.Errorf("the root gave %v", err)
	}
}

func TestPruningKeepsOnlyWhatIsAskedForAndDamageHeals(t *testing.T) {
	r := newRig(t, UsualLimits)
	r.write("deep/notes", "first")
	dropped := must(r.Tree(r.take()).At("deep/notes"))
	r.write("deep/notes", "second")
	top := r.take()
	r.check(r.Prune([]Entry{top}, time.Now().Add(time.Hour)))
	if _, err := r.Read(dropped.Hash); err == nil || r.read(top, "deep/notes") != "second" {
		t.Errorf("the first version gave %v", err)
	}

	kept := must(r.Tree(top).At("deep/notes"))
	r.check(os.WriteFile(r.pathOf(kept.Hash), []byte("torn"), 0o600))
	if _, err := r.Read(kept.Hash); err == nil || r.read(r.take(), "deep/notes") != "second" {
		t.Errorf("the damaged copy gave %v", err)
	}
}

// BenchmarkFigureSnapshot has 10,000 files of 8 KB in 400 folders, and then ten times as many.
func BenchmarkFigureSnapshot(b *testing.B) {
	testbed.Require(b, "git")
	r := newRig(b, UsualLimits)
	fill := func(from, to, lines int) {
		for i := from; i < to; i++ {
			r.write(fmt.Sprintf("%d/%d/%d.go", i/500, i/25, i), strings.Repeat(fmt.Sprintf("call(%09d)\n", i), lines))
		}
	}
	git := func(args ...string) {
		command := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@b.c"}, args...)...)
		command.Dir = r.folder
		r.check(command.Run())
	}
	fill(0, 10_000, 500)
	r.write(".gitignore", "*.o\n*.log\n/build/\nnode_modules/\n")
	time.Sleep(clockTick) // for git too, a file that is this new must be read again
	git("init")
	git("add", ".")
	git("-c", "gc.auto=0", "commit", "--message=All")
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "a first snapshot", Value: figure.WallTime(func() { r.take() }),
		BaselineName: "the longest that a Turn waits", Baseline: 3 * time.Second, Target: figure.Within(1),
	})
	ours, gits := figure.Alternate(21,
		func() time.Duration {
			r.write("0/0/0.go", time.Now().String())
			return figure.WallTime(func() { r.take() })
		},
		func() time.Duration { return figure.WallTime(func() { git("status") }) })
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "a later snapshot", Value: figure.Median(ours),
		BaselineName: "git status", Baseline: figure.Median(gits), Target: figure.Within(2),
	})
	fill(10_000, 100_000, 0)
	refusing := figure.WallTime(func() {
		if _, err := r.Take(b.Context(), r.folder); err == nil {
			b.Error("100,000 files were not refused")
		}
	})
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "refusing 100,000 files", Value: refusing,
		BaselineName: "the longest that a Turn waits", Baseline: 3 * time.Second, Target: figure.Within(1),
	})
}
