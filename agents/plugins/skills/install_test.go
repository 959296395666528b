package skills

import (
	"net/http"
	"os"
	"slices"
	"syscall"
	"testing"

	"omacrew/agents/grant/granttest"

	"github.com/google/go-cmp/cmp"
)

func TestSourcesAsPeopleWriteThem(t *testing.T) {
	l := &Library{config: Config{Home: "/nowhere"}}
	const repo = "https://github.com/o/r"
	for text, want := range map[string]source{
		"<o/r/pdf>":                          {fromRegistry, "o/r/pdf", "", ""},
		"skills.sh/o/r/pdf/":                 {fromRegistry, "o/r/pdf", "", ""},
		"o/r#v1":                             {fromGit, repo, "v1", ""},
		"o/r/skills/pdf":                     {fromGit, repo, "", "skills/pdf"},
		"www.github.com/o/r.git":             {fromGit, repo, "", ""},
		repo + "/tree/main/a%20b?tab=readme": {fromGit, repo, "main/a b", ""},
		"https://me@host/g/s/r/-/tree/v1/a":  {fromGit, "https://host/g/s/r", "v1/a", ""},
		"git@host:o/r.git":                   {fromGit, "git@host:o/r.git", "", ""},
		"~/a/skill.md":                       {fromFolder, "/nowhere/a", "", ""},
		"file:///nowhere/a%20b/":             {fromFolder, "/nowhere/a b", "", ""},
	} {
		if got, err := l.parseSource(text, ""); got != want || err != nil {
			t.Errorf("%q is %#v, %v", text, got, err)
		}
	}
	for text, reason := range map[string]string{
		"--upload-pack=x": "dash", "ext::sh -c x": "not a source", "ftp://host/r": "must begin with",
		"ssh://-oX/r":              "must begin with",
		"https://me:secret@host/r": "password", "o/r#--all": "not a branch", "o/../x": "not a source",
		"pdf": "not a source",
	} {
		_, err := l.parseSource(text, "")
		expectError(t, err, reason)
	}
}

func TestInstallFromGit(t *testing.T) {
	r := newRig(t, "")
	for name, content := range map[string]string{
		"skills/pdf/skill.md": skillText("pdf", "Reads"), "skills/pdf/run.sh": "true",
		"skills/pdf/.gitattributes":    "* export-ignore",
		"skills/pdf/example/SKILL.md":  skillText("example", "A companion"),
		"skills/same/SKILL.md":         skillText("same", "Copied"),
		".claude/skills/same/SKILL.md": skillText("same", "Copied"),
		"one/SKILL.md":                 skillText("twin", "First"), "two/SKILL.md": skillText("twin", "Second"),
		"link/SKILL.md": skillText("link", "x"), "module/SKILL.md": skillText("module", "x"), "module/sub/a": "a",
		"lfs/SKILL.md": skillText("lfs", "x"), "lfs/big": "version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
	} {
		r.write("github/o/r/"+name, content)
	}
	r.shell("github/o/r", `ln -s ../one link/up; (cd module/sub; git init -q; commit); git init -q; commit
		git checkout -qb next/gen; echo newer >skills/pdf/run.sh; commit; git checkout -q -; git update-server-info`)
	r.write(".gitconfig", "[url \"/nowhere\"]\ninsteadOf = file://\n")

	for choice, reason := range map[string]string{
		"": "pdf (skills/pdf)", "twin": "twin (./one), twin (./two)", "example": "no Skill named",
		"link": "symbolic link", "module": "submodule", "lfs": "LFS",
	} {
		r.expectRefusal("o/r", choice, reason)
	}
	r.expectRefusal("o/gone", "", "git could not fetch")
	r.install("o/r", "same")
	r.install("o/r", "./two")
	r.expectRefusal("o/r", "./one", "another source")
	want := []File{
		{".gitattributes", 15, false},
		{"SKILL.md", 49, false},
		{"example/SKILL.md", 59, false},
		{"run.sh", 4, true},
	}
	if diff := cmp.Diff(want, r.install("o/r", "PDF").Details().Files); diff != "" {
		t.Error(diff)
	}

	server := serve(t, http.StripPrefix("/o/r", http.FileServer(http.Dir(r.path("github/o/r/.git")))).ServeHTTP)
	r.must(r.Remove("pdf"))
	r.install(server.URL+"/o/r/blob/next/gen/skills/pdf/SKILL.md", "")
	r.shell("github/o/r", "git checkout -q next/gen; echo newest >skills/pdf/run.sh; commit; git update-server-info")
	_, _, err := r.Update(t.Context(), granttest.Person, "pdf")
	r.must(err)
	set := r.Hold(nil)
	defer set.Release()
	r.expectRead(set, "pdf", "run.sh", "newest")
	r.expectRevisions(3)
}

func TestInstallFromAFolder(t *testing.T) {
	r := newRig(t, "")
	for _, name := range []string{"link", "pipe", "big", "many", "good", "rival"} {
		r.write(name+"/SKILL.md", skillText("notes", name))
	}
	r.write("good/.git/HEAD", "left out")
	r.write("big/data", "")
	r.must(os.Truncate(r.path("big/data"), maxBytes))
	r.must(os.Symlink(r.path("good"), r.path("link/out")))
	r.must(syscall.Mkfifo(r.path("pipe/in"), 0o600))
	r.shell("many", "seq 2000 | xargs touch")
	r.write("none/README.md", "x")
	for folder, reason := range map[string]string{
		"link": "symbolic link", "pipe": "regular file", "big": "100 MiB", "many": "2000 files", "none": "no SKILL.md",
		"gone": "no folder",
	} {
		r.expectRefusal("~/"+folder, "", reason)
	}
	first := r.install("~/good", "")
	if again := r.install("~/good/SKILL.md", ""); again.Revision != first.Revision || len(again.Details().Files) != 1 {
		t.Errorf("installed again, it is %+v", again.Details())
	}
	r.expectRefusal("~/rival", "", "another source")
	r.expectRevisions(1)
}

func TestTheAgentsOwnSkills(t *testing.T) {
	r := newRig(t, "")
	r.write("dotfiles/pdf/SKILL.md", skillText("pdf", "Linked"))
	r.write(".gemini/skills/copy/Skill.md", skillText("pdf", "Linked"))
	r.write(".codex/skills/group/pdf/SKILL.md", skillText("pdf", "Different"))
	r.write(".claude/skills/empty/SKILL.md", "")
	r.write(".pi/agent/skills/loose.md", "---\ndescription: Alone\n---\n")
	r.write(".pi/agent/skills/README.md", "Not a Skill")
	r.shell(".claude/skills", "ln -s ../../dotfiles/pdf pdf; ln -s . loop; ln -s moved dangling")
	var got [][]string
	for _, e := range r.Own() {
		got = append(got, slices.Concat([]string{e.Name, e.Description + e.Problem}, e.Agents))
	}
	if diff := cmp.Diff([][]string{
		{"dangling", "It is a link to moved, which cannot be read.", "Claude Code", "opencode"},
		{"empty", "SKILL.md has neither a description nor instructions.", "Claude Code", "opencode"},
		{"loose", "Alone", "Pi"},
		{"pdf", "Linked", "Claude Code", "Gemini", "opencode"},
		{"pdf", "Different", "Codex"},
	}, got); diff != "" {
		t.Error(diff)
	}
	expectError(t, r.Remove("pdf"), "cannot be changed")
}
