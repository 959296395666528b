package skills

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLinksWithinASkillBecomeCopies(t *testing.T) {
	for _, source := range []string{"o/r", "~/github/o/r"} {
		r := newRig(t, "")
		r.write("github/o/r/other/SKILL.md", skillText("other", "Not chosen"))
		r.write("github/o/r/pdf/README.md", skillText("reader", "Linked"))
		r.write("github/o/r/pdf/AGENTS.md", "Be brief.")
		r.write("github/o/r/pdf/tools/v2/run.sh", "true")
		r.shell("github/o/r/pdf", `ln -s README.md SKILL.md; ln -s AGENTS.md CLAUDE.md; ln -s ../pdf/CLAUDE.md GEMINI.md
			ln -s tools/v2 bin; ln -s bin/../v2/run.sh run; ln -s .. tools/up; ln -s gone dangling; ln -s a b; ln -s b a
			cd ..; git init -q; commit`)

		entry := r.install(source, "reader")
		want := []File{
			{"AGENTS.md", 9, false}, {"CLAUDE.md", 9, false}, {"GEMINI.md", 9, false}, {"README.md", 53, false},
			{"SKILL.md", 53, false}, {"bin/run.sh", 4, true}, {"run", 4, true}, {"tools/v2/run.sh", 4, true},
		}
		if diff := cmp.Diff(want, entry.Details().Files); diff != "" {
			t.Errorf("from %s (-want +got):\n%s", source, diff)
		}
		set := r.Hold(nil)
		r.expectRead(set, "reader", "CLAUDE.md", "Be brief.")
		if _, err := os.Readlink(filepath.Join(set.Skills[0].Folder, "CLAUDE.md")); err == nil {
			t.Error("a link was installed as a link")
		}
		set.Release()
	}
}

func TestOnlyALinkThatLeavesTheSkillIsRefused(t *testing.T) {
	const leaves = "leads out of the Skill"
	for script, reason := range map[string]string{
		`ln -s "$PWD/SKILL.md" absolute`:              "",
		`mkdir a b; ln -s ../b a/to; ln -s ../a b/to`: "",
		`ln -s ../outside out`:                        leaves,
		`ln -s .. up`:                                 leaves,
		`ln -s "$(dirname "$PWD")/outside" out`:       leaves,
		`ln -s . here; ln -s here/../outside out`:     leaves,
		`mv SKILL.md ../main; ln -s ../main SKILL.md`: leaves,
		`rm SKILL.md; ln -s gone SKILL.md`:            "no SKILL.md",
		`truncate -s 60M big; ln -s big again`:        "100 MiB",
		`for i in $(seq 30); do mkdir $i
			ln -s ../$((i+1)) $i/a; ln -s ../$((i+1)) $i/b; done`: "2000 files",
	} {
		r := newRig(t, "")
		r.write("outside", "private")
		r.write("it/SKILL.md", skillText("it", "x"))
		r.shell("it", script)
		if reason == "" {
			r.install("~/it", "")
		} else {
			r.expectRefusal("~/it", "", reason)
		}
	}
}
