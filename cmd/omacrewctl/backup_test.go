package main_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// furnish gives Ada one of everything that a backup holds.
func (r rig) furnish() {
	r.t.Helper()
	r.Must("bot", "edit", "Ada", "--instructions", "Be brief.", "--pin")
	r.Model.When(
		"Tromsø",
		agenttest.Answer{agenttest.Think("Hm."), agenttest.Call("bash", `{"command":"echo north"}`)},
		agenttest.Answer{agenttest.Say("Go in **May**.")},
	)
	thread := r.send("Ada", "Plan Tromsø", "--attach", r.WriteFile("list, final.txt", "buy milk"), "--wait").Thread
	r.Must("memory", "set", "Ada", "Likes trains.")
	r.Must("schedule", "add", "Ada", "Water the plants", "--cron", "0 9 29 2 *", "--zone", "Europe/Oslo")
	r.Must("settings", "--chain-mails", "7")
	r.Must("host", "profile", "observe")
	r.Must(
		"plugin",
		"import",
		r.WriteFile(
			"mcp.json",
			`{"notes": {"url": "http://127.0.0.1:9/mcp", "headers": {"Authorization": "planted-secret"}}}`,
		),
	)
	r.Must("pause", "on")
	r.send("Ada", "And back", "--thread", thread)
}

// expectFurnished checks what furnish has made, as a restore gives it back.
func (r rig) expectFurnished() {
	r.t.Helper()
	id := apptest.JSON[[]thread](r.App, "thread", "list", "Ada")[0].ID
	r.expectLines(id, "user: Plan Tromsø", "thinking: Hm.", "tool: bash", "text: Go in **May**.", "queued: And back")
	shown := apptest.JSON[client.Transcript](r.App, "thread", "show", id)
	content, err := os.ReadFile(shown.Entries[0].Attachments[0].Path)
	if string(content) != "buy milk" || !shown.Queued[0].Held ||
		shown.Folder != filepath.Join(r.Home, "omacrew", "data", "workspace") {
		r.t.Errorf("the Thread is %+v, with %q (%v)", shown, content, err)
	}
	r.expectContains(r.Must("bot", "list", "--json"), `"instructions":"Be brief."`, `"pinned":true`)
	r.expectContains(r.Must("memory", "show", "Ada"), "Likes trains.")
	r.expectContains(r.Must("schedule", "list", "--json"), "Water the plants", `"cron":"0 9 29 2 *"`, "Europe/Oslo")
	r.expectContains(r.Must("search", "tromso"), id)
	r.expectContains(r.Must("settings", "--json"), `"chain_mails":7`)
	r.expectContains(r.Must("host", "status", "--json"), `"observe"`)
	r.expectContains(r.Must("plugin", "list"), "notes")
}

// backUpWithout makes a backup, fails if any file in it holds a secret, and returns its path.
func (r rig) backUpWithout(secret string) string {
	r.t.Helper()
	r.Must("backup", "~/crew.zip")
	backup := filepath.Join(r.Home, "crew.zip")
	archive, err := zip.OpenReader(backup)
	succeed(r.t, err)
	defer archive.Close()
	for _, file := range archive.File {
		content, _ := file.Open()
		if all, err := io.ReadAll(content); err != nil || bytes.Contains(all, []byte(secret)) {
			r.t.Errorf("%s holds the secret (%v)", file.Name, err)
		}
	}
	return backup
}

func TestABackupRoundTripsWhileTheAppRuns(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	r.furnish()
	backup := r.backUpWithout("planted-secret")

	r.Must("bot", "delete", "Ada", "--yes")
	r.Must("bot", "create", "Bo", "--agent", "pi")
	whole, _ := os.ReadFile(backup)
	// One bit would not do: changing where a run of zeros is copied from leaves the database as it was.
	damaged := bytes.Clone(whole)
	copy(damaged[len(damaged)/2:], bytes.Repeat([]byte("damage"), 20))
	for want, content := range map[string][]byte{"not a whole backup": whole[:len(whole)/2],
		"could not be unpacked": damaged} {
		r.expectFailure(r.Run("restore", r.WriteFile("bad.zip", string(content))), 1, want)
	}
	r.expectFailure(r.Run("restore", "missing.zip"), 1, "missing.zip")
	r.expectFailure(r.Run("backup", r.Home), 1, "not a file")
	r.expectContains(r.Must("bot", "list"), "Bo")

	r.Must("restore", "crew.zip")
	r.expectFurnished()
	r.expectFailure(r.Run("open"), 1, "--headless")
	replaced, _ := filepath.Glob(filepath.Join(r.Home, "omacrew", "data", "backups", "before-restore-*", "omacrew.db"))
	if bots := r.Must("bot", "list"); strings.Contains(bots, "Bo ") || len(replaced) != 1 {
		t.Errorf("the Bots are %q, and what was replaced is in %q", bots, replaced)
	}
	if fixture := os.Getenv("OMACREW_TEST_FIXTURE"); fixture != "" {
		succeed(t, os.WriteFile(fixture, whole, 0o600))
	}
}

// git runs a script in a folder of the home.
func (r rig) git(folder, script string) string {
	r.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = filepath.Join(r.Home, folder), r.Env
	printed, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return string(printed)
}

// furnishFiles adds what lies beside the database: the Shared Workspace, a Skill and a Worker's files.
func (r rig) furnishFiles() {
	r.WriteFile("omacrew/data/workspace/reports/march.txt", "All paid.")
	r.WriteFile("tea/SKILL.md", "---\nname: tea\ndescription: Brews\n---\nSteep for three minutes.")
	r.Must("skill", "install", "./tea")
	r.WriteFile("code/.gitignore", "out/\n")
	r.git(
		"code",
		"git init; git config user.name T; git config user.email t@example.org; git add .; git commit -m first",
	)
	r.Must("bot", "create", "Lea", "--agent", "pi", "--folder", "~/code")
	r.Model.When(
		"Delegate",
		agenttest.Answer{agenttest.Call("spawn_workers", `{"workers": [{"name": "Maker", "task": "Make it"}]}`)},
		agenttest.Answer{agenttest.Say("Waiting.")},
	)
	r.Model.When("Make it", agenttest.Answer{agenttest.Call("bash",
		`{"command": "mkdir out; echo built >out/app; touch new; git add new; git commit -m second"}`)},
		agenttest.Answer{agenttest.Say("Made.")})
	r.Model.When("Finished:", agenttest.Answer{agenttest.Say("Thanks.")})
	r.awaitLine(r.send("Lea", "Delegate").Thread, "text: Thanks.")
}

func TestAWholeHomeComesBackAtAnotherPath(t *testing.T) {
	testbed.Slow(t)
	old := newRig(t).withAda()
	old.furnishFiles()
	old.furnish()
	old.expectContains(old.Must("backup", "crew.zip"), "does not hold", "keys and tokens")
	old.Must("quit")

	r := rig{apptest.New(t), t}
	succeed(t, os.Rename(filepath.Join(old.Home, "code"), filepath.Join(r.Home, "code")))
	succeed(t, os.RemoveAll(old.dataDir()))
	r.expectContains(
		r.Must("restore", filepath.Join(old.Home, "crew.zip")),
		"sign-in again: the Plugin notes",
		"1 queued Message is held",
	)
	r.expectFurnished()
	r.expectContains(r.git("omacrew/data/workspace", "cat reports/march.txt"), "All paid.")
	r.expectContains(r.Must("skill", "list", "--json"), `"name":"tea"`, filepath.Join(r.Home, "tea"))
	r.expectContains(r.Must("plugin", "list"), "broken")
	r.expectContains(r.Must("inbox"), "after the restore")
	r.expectContains(r.Must("bot", "list", "--json"), `"folder":"`+filepath.Join(r.Home, "code"))

	r.Must("bot", "delete", "Lea", "--yes")
	kept := apptest.JSON[[]client.Worker](r.App, "team", "list")
	if len(kept) != 1 || kept[0].Name != "Maker" || !kept[0].Kept || kept[0].Size == 0 {
		t.Fatalf("the team is %+v", kept)
	}
	within := strings.TrimPrefix(kept[0].Worktree, r.Home)
	r.expectContains(r.git(within, "cat out/app; git log --format=%s; git fetch"), "built\nsecond\nfirst")
	r.expectFailure(r.Run("team", "discard", "maker"), 2, "--yes")
	r.Must("team", "discard", "maker", "--yes")
	if _, err := os.Stat(kept[0].Worktree); err == nil || r.Must("team", "list", "--json") != "[]\n" {
		t.Error("the Worker's files are still there")
	}
}

func TestAnEmptyDatabaseOffersTheDailyCopy(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	r.Must("quit")
	r.WriteFile("omacrew/data/omacrew.db", "")
	refusal := r.Begin(r.Command("omacrew", "--headless")).Wait()
	r.expectFailure(refusal, 1, "it is empty")
	r.Must("restore", regexp.MustCompile(`omacrewctl restore (/\S+\.db)`).FindStringSubmatch(refusal.Stderr)[1])
	r.expectContains(r.Must("bot", "list"), "Ada")

	r.expectContains(r.Must("disk", "list"), "copies", "Shared Workspace")
	r.expectFailure(r.Run("disk", "clear", "workspace", "--yes"), 1, "cannot be cleared")
	r.Must("disk", "clear", " Copies", "--yes")
	if left, _ := filepath.Glob(filepath.Join(r.dataDir(), "backups", "before-*")); len(left) > 0 {
		t.Errorf("%q is left", left)
	}
}

func TestAnEmptyPipeErasesNothing(t *testing.T) {
	r := newRig(t)
	r.Must("bot", "create", "Ada", "--agent", "pi", "--instructions", "Be brief.")
	r.Must("memory", "set", "Ada", "Likes trains.")
	for _, input := range []string{"", "\r\n", "\ufeff"} {
		r.expectFailure(r.Pipe(input, "memory", "set", "Ada", "-"), 1, "was empty")
		r.expectFailure(r.Pipe(input, "bot", "edit", "Ada", "--instructions", "-"), 1, "was empty")
	}
	r.expectContains(r.Must("memory", "show", "Ada")+r.Must("bot", "list", "--json"), "Likes trains.", "Be brief.")
	r.Must("memory", "set", "Ada", "")
	if memory := r.Must("memory", "show", "Ada"); memory != "" {
		t.Errorf("the Memory is %q", memory)
	}
}

// Each fixture is a backup that a release has made, and must never be made again.
func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/stored/*.zip")
	if len(fixtures) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, fixture := range fixtures {
		fixture, _ = filepath.Abs(fixture)
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			r := newRig(t)
			r.WriteFile("omacrew/data/omacrew.db", "damaged")
			r.Must("restore", fixture)
			r.expectFurnished()
		})
	}
}
