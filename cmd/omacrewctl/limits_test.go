package main_test

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// The caps on writable memory, in MiB. They count threads' stacks and libraries' data, touched or not.
const appCap, clientCap = 1024, 256

// capped prepares a program that dies if it takes more memory than that.
func (r rig) capped(mebibytes int, program string, args ...string) *exec.Cmd {
	plain := r.Command(program, args...)
	cmd := exec.Command(
		"prlimit",
		append([]string{fmt.Sprint("--data=", mebibytes<<20), "--stack=2097152", "--"}, plain.Args...)...)
	cmd.Dir, cmd.Env = plain.Dir, plain.Env
	return cmd
}

// sparseFile writes a file that begins with start, and is far larger than either cap without taking room on the disk.
func (r rig) sparseFile(name, start string) string {
	path := r.WriteFile(name, start)
	succeed(r.t, os.Truncate(path, 16<<30))
	return path
}

// endless reads as the letter x for ever.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

// hugePicture is the header of a GIF that declares four billion pixels.
func hugePicture() string {
	header := binary.LittleEndian.AppendUint16([]byte("GIF89a"), 65535)
	return string(append(binary.LittleEndian.AppendUint16(header, 65535), 0, 0, 0))
}

// endlessCall returns the app's reply to a call that has no end.
func endlessCall(t *testing.T, socket string) string {
	conn, err := net.Dial("unix", socket)
	succeed(t, err)
	defer conn.Close()
	succeed(t, conn.SetDeadline(time.Now().Add(testbed.Patience)))
	_, _ = io.Copy(conn, endless{}) // until the app hangs up
	reply, err := bufio.NewReader(conn).ReadString('\n')
	succeed(t, err)
	return reply
}

func TestOversizedInputIsRefusedUnderAMemoryCap(t *testing.T) {
	testbed.Slow(t)
	testbed.Require(t, "prlimit")
	r := rig{apptest.New(t), t}
	t.Setenv("OMACREW_HOME", filepath.Join(r.Home, "omacrew"))
	paths, err := client.Locate()
	succeed(t, err)
	r.hideAgents()
	app := r.capped(appCap, "omacrew", "--headless")
	r.Begin(app)
	r.Await("the app", func() bool { running, _ := r.status(); return running })
	r.Must("bot", "create", "Ada", "--agent", "pi")
	r.Run("agent", "add", "flood", "--", "/bin/cat", "/dev/zero") // its probe fails too
	r.Must("bot", "create", "Flood", "--agent", "flood")

	r.WriteFile("long/SKILL.md", "---\nname: long\ndescription: Long\n---\n"+strings.Repeat("x", 1<<20))
	r.WriteFile("heavy/SKILL.md", "---\nname: heavy\ndescription: Heavy\n---\nLift.")
	r.sparseFile("heavy/weights.bin", "")
	letters := func(count int64) io.Reader { return io.LimitReader(endless{}, count) }
	for _, c := range []struct {
		args    []string
		input   io.Reader
		refusal string
	}{
		{[]string{"send", "Ada", "-"}, endless{},
			"The Message is too long. omacrewctl reads at most 5 MiB. You can attach it as a file instead.\n"},
		{[]string{"send", "Ada", "-"}, letters(4<<20 + 1), "at most 4 MiB of text"},
		{[]string{"send", "Ada", "Look", "--attach", r.sparseFile("huge.bin", "")}, nil, "larger than 100 MB"},
		{[]string{"send", "Ada", "Look", "--attach", "/dev/zero"}, nil, "not an ordinary file"},
		{[]string{"bot", "edit", "Ada", "--avatar", r.WriteFile("huge.gif", hugePicture())}, nil,
			"more than 150 million pixels"},
		{[]string{"memory", "set", "Ada", "-"}, endless{}, "The Memory is too long. omacrewctl reads at most 5 MiB.\n"},
		{[]string{"memory", "set", "Ada", "-"}, letters(16<<10 + 1), "holds at most 16384"},
		{[]string{"bot", "edit", "Ada", "--instructions", "-"}, endless{},
			"The Instructions are too long. omacrewctl reads at most 5 MiB.\n"},
		{[]string{"bot", "edit", "Ada", "--instructions", "-"}, letters(100_001), "at most 100000 characters"},
		{[]string{"plugin", "import", r.sparseFile("huge.json", `{"mcpServers": {`)}, nil,
			"The text to import is too long. omacrewctl reads at most 5 MiB.\n"},
		{[]string{"plugin", "import", "-"}, letters(4<<20 + 1), "It is larger than 4096 KiB"},
		{[]string{"skill", "install", "./long"}, nil, "SKILL.md is larger than 1 MiB"},
		{[]string{"skill", "install", "./heavy"}, nil, "at most 100 MiB"},
		{[]string{"send", "Flood", "Speak", "--wait"}, nil, "more than 64 MiB in one piece"},
	} {
		cmd := r.capped(clientCap, "omacrewctl", c.args...)
		cmd.Stdin = c.input
		printed, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(printed), c.refusal) {
			t.Errorf("%q ended with %v and %.500q, want %q", c.args, cmd.ProcessState, printed, c.refusal)
		}
	}
	r.expectContains(endlessCall(t, paths.Socket()), "The call is larger than 32 MiB")

	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.Copy(w, endless{}) // until the app hangs up
	}))
	defer web.Close()
	r.Must("plugin", "add", "flood", "--url", web.URL, "--transport", "http")
	r.Await("the plugin's refusal", func() bool {
		return strings.Contains(r.Must("plugin", "show", "flood"), "more than 16 MiB in one piece")
	})

	// A verb would have started another app in place of one that died.
	if pid := apptest.JSON[status](r.App, "status").Pid; pid != app.Process.Pid {
		t.Errorf("the app is process %d, want %d", pid, app.Process.Pid)
	}
}
