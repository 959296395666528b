package main_test

import (
	"fmt"
	"io/fs"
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
	if checks := apptest.Decode[[]check](r.t, r.Run("doctor", "--json").Stdout); !checks[0].OK {
		r.t.Fatalf("the database: %+v", checks[0])
	}
	return acknowledged
}

// startWithoutAgents saves probing Pi at each start.
func (r rig) startWithoutAgents() {
	r.Env = append(r.Env, "PATH="+filepath.Dir(testbed.Build(r.t, "cmd/omacrewctl")))
	r.Start("--headless")
	r.Must("bot", "create", "Ada", "--agent", "pi")
	r.Must("pause", "on")
}

func TestAKillWhileAttachingLeavesWholeMessagesOrNone(t *testing.T) {
	r := newRig(t)
	r.startWithoutAgents()
	const size = 8 << 20
	file := r.WriteFile("large.bin", strings.Repeat("x", size))
	id := r.send("Ada", "First", "--attach", file).Thread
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
			if content, err := os.ReadFile(filepath.Join(skill.Path, "..", fmt.Sprint(i, ".txt"))); string(content) != skill.Description {
				t.Fatalf("%+v has a file of %q (%v)", skill, content, err)
			}
		}
	}
	if cut == 0 {
		t.Error("no kill came in time")
	}
}

// onMount runs the app with its data folder on a file system that only it sees.
func (r rig) onMount(options string) *exec.Cmd {
	succeed(r.t, os.MkdirAll(r.dataDir(), 0o700))
	app := r.Command("omacrew", "--headless")
	cmd := exec.Command("unshare", "--map-current-user", "--mount", "--keep-caps", "sh", "-c",
		`mount -t tmpfs -o "$1" tmpfs "$2" && exec setpriv --ambient-caps=-all "$3" --headless`, "sh", options, r.dataDir(), app.Path)
	cmd.Dir, cmd.Env = app.Dir, app.Env
	return cmd
}

func TestAFullDiskRefusesClearlyAndLosesNothing(t *testing.T) {
	r := newRig(t)
	app := r.onMount("size=8m")
	r.Begin(app)
	r.Await("the app", func() bool { running, _ := r.status(); return running })
	r.AddBot("Ada")
	gate := agenttest.NewGate()
	r.Model.When("Work", agenttest.Answer{agenttest.Say("Before. "), gate.Hold(), agenttest.Say(strings.Repeat("During. ", 2000))})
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
	if working := apptest.JSON[client.Status](r.App, "status").Working; working > 0 || strings.Contains(strings.Join(lines, "\n"), "(open)") {
		t.Errorf("%d Turns are still running, and the Thread is %.200q", working, lines)
	}
	r.expectContains(r.Run("doctor", "--json").Stdout, `"name":"database","ok":true`)
}

func TestAReadOnlyDataFolderIsNamed(t *testing.T) {
	r := newRig(t)
	r.expectFailure(r.Begin(r.onMount("ro")).Wait(), 1, r.dataDir(), "read-only")
}

func TestAVanishedFolderFailsTheTurnAndKeepsTheThread(t *testing.T) {
	r := newRig(t).withAda()
	folder := filepath.Dir(r.WriteFile("project/x", ""))
	id := r.send("Ada", "One", "--folder", folder, "--wait").Thread
	succeed(t, os.RemoveAll(folder))
	r.expectFailure(r.Run("send", "Ada", "Two", "--thread", id, "--wait"), 1, folder)
	r.Must("thread", "move", id, r.Home)
	r.send("Ada", "Three", "--thread", id, "--wait")
	r.expectContains(strings.Join(r.Model.Last().Texts(agenttest.User), "\n"), "One", "Two", "Three")
}
