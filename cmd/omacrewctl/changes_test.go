package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// inFolder runs a script as the person.
func (r rig) inFolder(folder, script string) string {
	r.t.Helper()
	succeed(r.t, os.MkdirAll(folder, 0o700))
	shell := exec.Command("sh", "-ec", script)
	shell.Dir, shell.Env = folder, []string{"HOME=" + r.Home, "PATH=" + os.Getenv("PATH")}
	printed, err := shell.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// runScript has Pi run one in a new Thread, and returns that.
func (r rig) runScript(script string, options ...string) string {
	r.t.Helper()
	arguments, _ := json.Marshal(map[string]string{"command": script})
	text := fmt.Sprintf("Task %d.", len(r.Model.Requests()))
	r.Model.When(
		text,
		agenttest.Answer{agenttest.Call("bash", string(arguments))},
		agenttest.Answer{agenttest.Say("Done")},
	)
	return r.send(append([]string{"Ada", text, "--wait"}, options...)...).Thread
}

func TestChangesAreReviewedUndoneCommittedAndMergedFromTheCommandLine(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	r.WriteFile(".gitconfig", "[user]\nname = Someone\nemail = someone@example.org\n")
	project := filepath.Join(r.Home, "project")
	r.inFolder(
		project,
		`git init -q -b main; printf 'a\r\nb\r\n' > dos; echo gone > gone; git add .; git commit -qm First
		git init -q --bare ../remote; git remote add origin ../remote; git clone -q . ../copy`,
	)
	id := r.runScript("sed -i s/a/A/ dos; rm gone; mkdir .husky; echo true > .husky/pre-commit", "--folder", project)

	r.expectOutputs("deleted   gone", `"status":"deleted","added":0,"removed":1`, "changes", "list", id)
	turns := apptest.JSON[[]client.TurnChanges](r.App, "changes", "list", id)
	r.WriteFile("patch", r.Must("changes", "diff", id, "--turn", turns[0].Turn))
	r.inFolder(r.Home, "cd copy; git apply ../patch; diff -r -x .git . ../project")
	r.expectOutputs("deleted file mode", `{"diff":"diff --git`, "changes", "diff", id, "--uncommitted")
	r.expectFailure(r.Run("changes", "diff", id, "--turn", "99"), 1, "has no Turn “99”")

	r.expectFailure(r.Run("changes", "undo", id), 2, "--plan", "--yes")
	r.expectOutputs(
		"Would restore:",
		`"restored":[".husky/pre-commit","dos","gone"],"conflicts":[]`,
		"changes",
		"undo",
		id,
		"--plan",
	)
	r.Must("chain", "undo", id, "--yes")
	r.expectOutputs("(undone)", `"undone":true`, "changes", "list", id)
	r.inFolder(project, "test -z $(git status --short)")
	r.Must("changes", "redo", id, "--yes")
	r.expectContains(
		r.Must("changes", "undo", " "+strings.ToUpper(id), "--file", "gone", "--yes", "--json"),
		`"restored":["gone"]`,
	)
	r.expectOutputs("Ada changed 3 files", `"kind":"files"`, "chain", "receipt", id)

	asked := r.Run("changes", "commit", id, "-m", "Shout")
	r.expectFailure(asked, 1, ".husky/pre-commit", "--accept")
	token := regexp.MustCompile(`--accept (\w+)`).FindStringSubmatch(asked.Stderr)[1]
	r.Must("changes", "commit", id, "-m", "Shout", "--accept", token)

	apart := r.runScript("echo apart > new", "--folder", project, "--apart")
	r.expectOutputs("+apart", `"path":"new"`, "changes", "diff", apart, "--apart")
	r.Must("changes", "merge", apart)
	r.Must("changes", "push", apart)
	r.Must("changes", "discard", apart, "--yes")
	if pushed := r.inFolder(
		r.Home,
		"git -C remote ls-tree -r --name-only main",
	); pushed != ".husky/pre-commit\ndos\ngone\nnew" {
		t.Errorf("the remote has\n%s", pushed)
	}
}

func TestAKillInATurnOrInAnUndoLosesNothing(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	project := filepath.Join(r.Home, "project")
	r.inFolder(project, "for i in $(seq 1500); do seq 20 > $i; done")
	gate := agenttest.NewGate()
	command := `{"command": "sed -i 's/^2$/bot/' ` + r.inFolder(project, "echo *") + `"}`
	r.Model.When("Work", agenttest.Answer{agenttest.Call("bash", command)}, agenttest.Answer{gate.Hold()})
	id := r.send("Ada", "Work", "--folder", project).Thread
	testbed.Receive(t, gate.Reached(), "the edits")
	r.Kill()
	if turns := apptest.JSON[[]client.TurnChanges](
		r.App,
		"changes",
		"list",
		id,
	); len(turns) != 1 ||
		len(turns[0].Files) != 1500 {
		t.Fatalf("the interrupted Turn is not listed whole: %d Turns", len(turns))
	}
	r.inFolder(project, "sed -i 's/^19$/person/' *")

	watcher, err := fsnotify.NewWatcher()
	succeed(t, err)
	succeed(t, watcher.Add(project))
	undo := r.Begin(r.Command("omacrewctl", "changes", "undo", id, "--yes"))
	testbed.Receive(t, watcher.Events, "the first write")
	r.Kill()
	succeed(t, watcher.Close())
	undo.Wait()
	r.expectContains(r.Must("changes", "list", id, "--json"), `"undone":true`)
	const tally = "ls -A | wc -l; cat * | grep -c person; cat * | grep -c bot || true"
	if got := strings.Fields(r.inFolder(project, tally)); !slices.Equal(got, []string{"1500", "1500", "0"}) {
		t.Errorf("after the undo, the files, the person's lines and the Bot's are %v", got)
	}
	r.Must("changes", "redo", id, "--yes")
	if got := strings.Fields(r.inFolder(project, tally)); !slices.Equal(got, []string{"1500", "1500", "1500"}) {
		t.Errorf("after the redo, they are %v", got)
	}
}

func TestAnUndoOnAFullDiskSaysSoAndLosesNothing(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	project := filepath.Join(r.Home, "project")
	app := r.onMount(project, "size=2m")
	r.Begin(app)
	r.Await("the app", func() bool { running, _ := r.status(); return running })
	r.AddBot("Ada")
	seen := fmt.Sprintf("/proc/%d/root%s", app.Process.Pid, project)
	r.inFolder(seen, "seq 50000 > notes")
	id := r.runScript("echo short > notes", "--folder", project)
	r.inFolder(seen, "! cat /dev/zero > filler")
	r.expectFailure(r.Run("changes", "undo", id, "--yes"), 1, "no space left")
	if left := r.inFolder(seen, "rm filler; ls -A; cat notes"); left != "notes\nshort" {
		t.Errorf("the folder has %q", left)
	}
	r.Must("changes", "undo", id, "--yes")
	r.inFolder(seen, "seq 50000 | cmp - notes")
}
