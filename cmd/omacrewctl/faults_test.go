package main_test

import (
	"database/sql"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func (r rig) dataDir() string { return filepath.Join(r.Home, "omacrew", "data") }

// killAtChange runs a verb, and kills the app at the nth change below a folder, or else once the verb has ended. It
// starts the app again, and reports whether the verb was acknowledged.
func (r rig) killAtChange(dir string, nth int, verb ...string) (acknowledged bool) {
	r.t.Helper()
	watcher, err := fsnotify.NewWatcher()
	succeed(r.t, err)
	defer watcher.Close()
	succeed(r.t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return watcher.Add(path) }))
	pid, cmd := apptest.JSON[status](r.App, "status").Pid, r.Command("omacrewctl", verb...)
	succeed(r.t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		acknowledged = cmd.Wait() == nil
		close(ended)
	}()
	for ; nth > 0; nth-- {
		select {
		case event := <-watcher.Events:
			_ = watcher.Add(event.Name) // for a new folder, if it is still there
		case <-ended:
		}
	}
	succeed(r.t, syscall.Kill(pid, syscall.SIGKILL))
	testbed.AwaitExit(r.t, pid, "the killed app")
	<-ended
	r.Start("--headless")
	r.expectIntact()
	return acknowledged
}

// expectIntact is stricter than the app's own check, as it also compares each index with its table.
func (r rig) expectIntact() {
	r.t.Helper()
	database, err := sql.Open("sqlite3", "file:"+filepath.Join(r.dataDir(), "omacrew.db")+"?mode=ro")
	succeed(r.t, err)
	defer database.Close()
	var verdict string
	if err := database.QueryRow(`PRAGMA integrity_check`).Scan(&verdict); verdict != "ok" {
		r.t.Fatalf("the database: %s (%v)", verdict, err)
	}
}

// killLeavingNothing kills the app while those commands run, awaits the end of every process there is, and starts it
// again.
func (r rig) killLeavingNothing(commands ...string) {
	r.t.Helper()
	running := testbed.Processes()
	r.expectContains("\n"+strings.Join(slices.Collect(maps.Values(running)), "\n"), commands...)
	r.Kill()
	for pid, command := range running {
		testbed.AwaitExit(r.t, pid, command)
	}
	if left := testbed.Processes(); len(left) > 0 {
		r.t.Errorf("still running: %v", left)
	}
	r.Start("--headless")
	r.expectIntact()
}

// startWithoutAgents saves probing Pi at each start.
func (r rig) startWithoutAgents() {
	r.hideAgents()
	r.Start("--headless")
	r.Must("bot", "create", "Ada", "--agent", "pi")
	r.Must("pause", "on")
}

func TestAKillWhileAttachingLeavesWholeMessagesOrNone(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.startWithoutAgents()
	const size = 8 << 20
	file := r.WriteFile("large.bin", strings.Repeat("x", size))
	id := r.send("Ada", "First", "--attach", file, "--attach", file).Thread
	want, cut := []string{"First"}, 0
	for _, nth := range []int{1, 2, 5, 20, 100, 1 << 20} {
		text := fmt.Sprint("Killed at ", nth)
		if r.killAtChange(r.dataDir(), nth, "send", "Ada", text, "--thread", id, "--attach", file, "--attach", file) {
			want = append(want, text)
		} else {
			cut++
		}
	}
	for _, message := range apptest.JSON[client.Transcript](r.App, "thread", "show", id).Queued {
		want = slices.DeleteFunc(want, func(text string) bool { return text == message.Text })
		if len(message.Attachments) != 2 {
			t.Errorf("%q has %d attachments", message.Text, len(message.Attachments))
		}
		for _, attachment := range message.Attachments {
			if info, err := os.Stat(attachment.Path); err != nil || info.Size() != size {
				t.Errorf("%q has %+v (%v)", message.Text, info, err)
			}
		}
	}
	if len(want) > 0 || cut == 0 {
		t.Errorf("%q were lost, and %d kills came in time", want, cut)
	}
}

func TestAKillDuringASkillUpdateLeavesOneWholeRevision(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.startWithoutAgents()
	const companions = 60
	write := func(revision int) {
		r.WriteFile("source/SKILL.md", fmt.Sprintf("---\nname: tidy\ndescription: r%d\n---\nTidy up.", revision))
		for i := range companions {
			r.WriteFile(fmt.Sprintf("source/%d.txt", i), fmt.Sprint("r", revision))
		}
	}
	write(0)
	r.Must("skill", "install", "./source")
	cut := 0
	for i, nth := range []int{1, 3, 10, 40, 100, 125, 1 << 20} {
		write(i + 1)
		acknowledged := r.killAtChange(filepath.Join(r.dataDir(), "skills"), nth, "skill", "update")
		skill := apptest.JSON[[]struct{ Description, Path string }](r.App, "skill", "list")[0]
		if !acknowledged {
			cut++
		} else if skill.Description != fmt.Sprint("r", i+1) {
			t.Errorf("the update to r%d was lost", i+1)
		}
		for i := range companions {
			content, err := os.ReadFile(filepath.Join(skill.Path, "..", fmt.Sprint(i, ".txt")))
			if string(content) != skill.Description {
				t.Fatalf("%+v has a file of %q (%v)", skill, content, err)
			}
		}
	}
	if cut == 0 {
		t.Error("no kill came in time")
	}
}

// It looks at every process there is, so it is not parallel.
func TestAKillWhileGitFetchesASkillLeavesNoProcess(t *testing.T) {
	testbed.Slow(t)
	testbed.Require(t, "git")
	r := rig{apptest.New(t), t}
	source := filepath.Dir(r.WriteFile("source/SKILL.md", "---\nname: tidy\ndescription: First\n---\nTidy up."))
	commit := exec.Command(
		"sh",
		"-c",
		"git init -qb main && git add . && git -c user.name=Test -c user.email=test@localhost commit -qm First",
	)
	commit.Dir = source
	succeed(t, commit.Run())
	r.Start("--headless")
	r.Must("skill", "install", "file://"+source+"#main")

	refs := filepath.Join(source, ".git", "packed-refs")
	succeed(t, syscall.Mkfifo(refs, 0o600)) // which git waits to open
	update := r.Begin(r.Command("omacrewctl", "skill", "update"))
	r.Await("git to fetch", func() bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(testbed.Processes())), func(command string) bool {
			return strings.Contains(command, "upload-pack")
		})
	})
	r.killLeavingNothing("upload-pack")
	if result := update.Wait(); result.Status == 0 {
		t.Errorf("the update was acknowledged: %+v", result)
	}
	succeed(t, os.Remove(refs))
	r.Must("skill", "update")
	r.expectContains(r.Must("skill", "list", "--json"), `"description":"First"`)
}

// onMount runs the app with a folder on a file system that only it sees.
func (r rig) onMount(folder, options string) *exec.Cmd {
	succeed(r.t, os.MkdirAll(folder, 0o700))
	app := r.Command("omacrew", "--headless")
	cmd := exec.Command(
		"unshare",
		"--map-current-user",
		"--mount",
		"--keep-caps",
		"sh",
		"-c",
		`mount -t tmpfs -o "$1" tmpfs "$2" && exec setpriv --ambient-caps=-all "$3" --headless`,
		"sh",
		options,
		folder,
		app.Path,
	)
	cmd.Dir, cmd.Env = app.Dir, app.Env
	return cmd
}

func TestAFullDiskRefusesClearlyAndLosesNothing(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	app := r.onMount(r.dataDir(), "size=8m")
	r.Begin(app)
	r.Await("the app", func() bool { running, _ := r.status(); return running })
	r.AddBot("Ada")
	gate := agenttest.NewGate()
	r.Model.When(
		"Work",
		agenttest.Answer{agenttest.Say("Before. "), gate.Hold(), agenttest.Say(strings.Repeat("During. ", 2000))},
	)
	id := r.send("Ada", "Work").Thread
	r.awaitLine(id, "text (open): Before. ")

	filler := fmt.Sprintf("/proc/%d/root%s/filler", app.Process.Pid, r.dataDir())
	if err := os.WriteFile(filler, make([]byte, 8<<20), 0o600); err == nil {
		t.Fatal("the disk is not full")
	}
	r.expectFailure(r.Run("send", "Ada", strings.Repeat("Refused. ", 2000)), 1, "not sent", "disk is full")
	r.expectFailure(r.Run("send", "Ada", "Look", "--attach", r.WriteFile("notes.txt", "text")), 1, "no space left")
	gate.Open()
	r.Await("the failure to be logged", func() bool {
		log, _ := os.ReadFile(filepath.Join(r.Home, "omacrew", "state", "omacrew.log"))
		return strings.Contains(string(log), "disk is full")
	})

	succeed(t, os.Remove(filler))
	r.awaitLine(id, "notice (failed): Omacrew could not save this Thread, so the Bot was stopped.")
	if again := r.send("Ada", "Again", "--thread", id, "--wait"); again.State != "done" {
		t.Errorf("got %+v", again)
	}
	lines := r.lines(id)
	r.expectContains(strings.Join(lines, "\n"), "user: Work", "Before. During. ", "text: You said: Again")
	working := apptest.JSON[client.Status](r.App, "status").Working
	if working > 0 || strings.Contains(strings.Join(lines, "\n"), "(open)") {
		t.Errorf("%d Turns are still running, and the Thread is %.200q", working, lines)
	}
	r.expectContains(r.Run("doctor", "--json").Stdout, `"name":"database","ok":true`)
}

func TestOnAFullDiskABackupElsewhereAndDeletingBothWork(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	app := r.onMount(r.dataDir(), "size=24m")
	r.Begin(app)
	r.Await("the app", func() bool { running, _ := r.status(); return running })
	r.AddBot("Ada")
	r.Model.When("", agenttest.Answer{agenttest.Say("Noted.")})
	var threads []string
	for range 3 {
		id := apptest.Decode[sent](
			t,
			r.Pipe(strings.Repeat("-", 300_000), "send", "Ada", "-", "--wait", "--json").Stdout,
		).Thread
		threads = append(threads, id)
	}
	filler := fmt.Sprintf("/proc/%d/root%s/filler", app.Process.Pid, r.dataDir())
	if err := os.WriteFile(filler, make([]byte, 24<<20), 0o600); err == nil {
		t.Fatal("the disk is not full")
	}
	database := func() int64 { return apptest.JSON[[]client.DiskUse](r.App, "disk", "list")[0].Size }
	before := database()

	r.Must("backup", "~/crew.zip")
	r.expectFailure(r.Run("thread", "delete", threads[0], "thr_unknown", "--yes"), 1, "thr_unknown")
	r.Must("thread", "delete", threads[0], threads[1], "--yes")
	if left := apptest.JSON[[]thread](r.App, "thread", "list", "Ada"); len(left) != 1 || database() > before-600_000 {
		t.Errorf("%d Threads are left, in %d of %d bytes", len(left), database(), before)
	}
	if again := r.send("Ada", "Again", "--wait"); again.State != "done" {
		t.Errorf("got %+v", again)
	}
}

func TestAReadOnlyDataFolderIsNamed(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.expectFailure(r.Begin(r.onMount(r.dataDir(), "ro")).Wait(), 1, r.dataDir(), "read-only")
}

func TestAVanishedFolderFailsTheTurnAndKeepsTheThread(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	folder := filepath.Dir(r.WriteFile("project/x", ""))
	id := r.send("Ada", "One", "--folder", folder, "--wait").Thread
	succeed(t, os.RemoveAll(folder))
	r.expectFailure(r.Run("send", "Ada", "Two", "--thread", id, "--wait"), 1, folder)
	r.Must("thread", "move", id, filepath.Dir(r.WriteFile("other/x", "")))
	r.send("Ada", "Three", "--thread", id, "--wait")
	r.expectContains(strings.Join(r.Model.Last().Texts(agenttest.User), "\n"), "One", "Two", "Three")
}
