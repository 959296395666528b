package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

func TestFromALauncherPiAndItsNodeAreFoundUnderMise(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	testbed.Require(t, "mise", "node")
	// standFor writes a program that leaves a trace in the home, and runs the real one.
	standFor := func(name, dir string) {
		path, _ := exec.LookPath(name)
		r.Env = append(r.Env, "PI_REAL_"+name+"="+path) // a sandbox has what the Agent's variables name
		r.WriteFile(dir+"/"+name, fmt.Sprintf("#!/bin/sh\n: >\"$HOME/%s-ran\"\nexec %q \"$@\"\n", name, path))
	}
	const installs = ".local/share/mise/installs/"
	standFor("node", installs+"node/24.1.0/bin")
	standFor("pi", installs+"npm-pi/1.10.0/bin")
	r.WriteFile(".config/mise/config.toml", "[tools]\nnode = '24.1.0'\n'npm:pi' = '1.10.0'\n")
	r.WriteFile(".local/bin/pi", "#!/bin/bash\nexit 1\nmise use -g npm:pi\n")
	mise, _ := exec.LookPath("mise")
	if err := os.Symlink(mise, filepath.Join(r.Home, ".local/bin/mise")); err != nil {
		t.Fatal(err)
	}
	r.Env = append(r.Env, "PATH=/usr/bin:/bin")
	reshim := exec.Command(mise, "reshim")
	reshim.Dir, reshim.Env = r.Home, append([]string{"MISE_OFFLINE=1"}, r.Env...)
	if result := r.Begin(reshim).Wait(); result.Status != 0 {
		t.Fatalf("mise: %+v", result)
	}

	r.withAda()
	if reply := r.send("Ada", "Hello", "--wait"); reply.Text != "You said: Hello" {
		t.Errorf("got %+v", reply)
	}
	pi := apptest.JSON[struct{ Program string }](r.App, "agent", "show", "pi")
	if pi.Program != filepath.Join(r.Home, installs, "npm-pi/1.10.0/bin/pi") {
		t.Errorf("Pi is %q", pi.Program)
	}
	for _, trace := range []string{"pi-ran", "node-ran"} {
		if found, _ := filepath.Glob(filepath.Join(r.dataDir(), "homes", "bot_*", "home", trace)); len(found) != 1 {
			t.Errorf("the Bot's home lacks %s", trace)
		}
	}
}
