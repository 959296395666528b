package diff

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// randomText has lines that repeat and lines that do not, with both kinds of end or none.
func randomText(random *rand.Rand, lines int) string {
	var text strings.Builder
	for range lines {
		text.WriteString([]string{"", "}", "-- x", "++ y", "@@", fmt.Sprint(random.IntN(5000))}[min(random.IntN(9), 5)])
		text.WriteString([]string{"\n", "\n", "\r\n"}[random.IntN(3)])
	}
	return text.String() + []string{"", "", "end"}[random.IntN(3)]
}

func edited(random *rand.Rand, text string) string {
	lines := Split(text)
	for range random.IntN(len(lines)/3 + 2) {
		at := random.IntN(len(lines) + 1)
		lines = slices.Replace(
			lines,
			at,
			min(at+random.IntN(3), len(lines)),
			Split(randomText(random, random.IntN(3)))...)
	}
	return strings.Join(lines, "")
}

func TestADiffHoldsBothTextsAndSurvivesAPatch(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		before := randomText(random, random.IntN([]int{5, 40, 900}[seed%3]))
		after := edited(random, before)
		d := Compare(before, after)
		if d.Without(Span{}) != after || d.Without(Span{0, len(d.Lines)}) != before {
			t.Fatalf("seed %d: the lines are not those of the texts", seed)
		}

		var want []Line
		for _, hunk := range d.Hunks {
			want = append(want, d.Lines[hunk.From:hunk.To]...)
		}
		parsed, _ := Parse(Patch(Version{"a", 0, []byte(before)}, Version{"a", 0, []byte(after)}))
		if !slices.Equal(parsed.Lines, want) || len(parsed.Hunks) != len(d.Hunks) {
			t.Fatalf("seed %d: the patch reads otherwise (-want +got):\n%s", seed, cmp.Diff(want, parsed.Lines))
		}
	}
}

func TestAnyTextIsReadAsAPatch(t *testing.T) {
	parts := []string{
		"--- a\n",
		"+++ b\n",
		"@@ -1,2 +1 @@\n",
		"@@\n",
		"+x\n",
		"-x\n",
		" x\n",
		"\n",
		"\\ No newline\n",
		"diff x\n",
		"y",
	}
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := ""
		for range random.IntN(9) {
			text += parts[random.IntN(len(parts))]
		}
		d, _ := Parse(text)
		end := 0
		for _, hunk := range d.Hunks {
			if hunk.From < end || hunk.To <= hunk.From || hunk.To > len(d.Lines) {
				t.Fatalf("%q has the hunks %v in %d lines", text, d.Hunks, len(d.Lines))
			}
			end = hunk.To
		}
	}
}

func TestAnAgentsPatchLosesNoLine(t *testing.T) {
	d, name := Parse(
		"--- a/one.go\n+++ b/one.go\n@@ -7,2 +7,1 @@\n--- gone\n kept\n--- two\n+++ /dev/null\n@@\n-all\nwhat else\n",
	)
	want := []Line{
		{"one.go", 0, 0, Remark}, {"-- gone\n", 7, 0, Removed}, {"kept\n", 8, 7, Same},
		{"two", 0, 0, Remark}, {"all\n", 0, 0, Removed}, {"what else\n", 0, 0, Remark},
	}
	if name != "one.go" || !slices.Equal(d.Lines, want) {
		t.Errorf("%s (-want +got):\n%s", name, cmp.Diff(want, d.Lines))
	}
}

func TestManyScatteredEditsAreEachFound(t *testing.T) {
	var before, after strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&before, "line %d\n}\n", i)
		fmt.Fprintf(&after, "line %d%s\n}\n", i, map[bool]string{true: " edited"}[i%10 == 0])
	}
	if added, removed := Count(before.String(), after.String()); added != 500 || removed != 500 {
		t.Errorf("got +%d −%d, want 500 of each", added, removed)
	}
}

func TestMarksAreOnTheWordsThatDiffer(t *testing.T) {
	removed, added := Marks("return größe + 1", "return größe - 12")
	if !slices.Equal(removed, []Span{{15, 16}, {17, 18}}) || !slices.Equal(added, []Span{{15, 16}, {17, 19}}) {
		t.Errorf("got %v and %v", removed, added)
	}
	if removed, added := Marks("something else entirely", "no word of that"); removed != nil || added != nil {
		t.Errorf("unlike lines have the marks %v and %v", removed, added)
	}
}

func randomVersion(random *rand.Rand, path string) Version {
	switch random.IntN(7) {
	case 0:
		return Version{}
	case 1:
		return Version{path, fs.ModeSymlink, fmt.Append(nil, "target ", random.IntN(2))}
	case 2:
		return Version{
			path,
			0o644,
			fmt.Append(nil, []string{"\x00", "caf\xe9\n"}[random.IntN(2)], randomText(random, 40)),
		}
	}
	return Version{path, []fs.FileMode{0o644, 0o755}[random.IntN(2)], []byte(randomText(random, random.IntN(3)*9))}
}

func put(t *testing.T, dir string, v Version) {
	path := filepath.Join(dir, v.Path)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	switch {
	case err != nil || !v.exists():
	case v.Mode == fs.ModeSymlink:
		err = os.Symlink(string(v.Content), path)
	default:
		err = os.WriteFile(path, v.Content, v.Mode)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestGitAppliesEveryPatchBothWays(t *testing.T) {
	testbed.Require(t, "git")
	random := rand.New(rand.NewPCG(1, 0))
	folder, was, is, patch := testbed.Dir(t), testbed.Dir(t), testbed.Dir(t), ""
	for i := range 200 {
		name := fmt.Sprint([]string{"plain", "a b/c d ", "-\n\"\xfe\\", "größe"}[i%4], i)
		before, after := randomVersion(random, name), randomVersion(random, name)
		if i%3 == 0 && before.exists() {
			after = Version{name + " moved", before.Mode, []byte(edited(random, string(before.Content)) + "x")}
		}
		if !before.exists() && !after.exists() {
			continue
		}
		put(t, folder, before)
		put(t, was, before)
		put(t, is, after)
		patch += Patch(before, after)
	}
	if !utf8.ValidString(patch) {
		t.Error("the patch is not UTF-8, so JSON would spoil it")
	}
	for _, step := range []struct{ option, want string }{{"--no-reverse", is}, {"--reverse", was}} {
		script := `git apply --whitespace=nowarn "$1" && find . "$2" -mindepth 1 -type d -empty -delete &&
			git diff --no-index --stat --summary --exit-code . "$2"`
		apply := exec.Command("sh", "-c", script, "sh", step.option, step.want)
		apply.Dir, apply.Stdin = folder, strings.NewReader(patch)
		if printed, err := apply.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", step.option, err, printed)
		}
	}
}
