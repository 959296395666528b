package computer_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"omacrew/computer/computertest"
)

func procFile(pid int, name string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name)) // a helper of Chromium's may have ended
	return strings.TrimSpace(string(content))
}

func TestTheBotComputerIsNotTakenForThePersonsOwn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	site := computertest.NewSite(t, map[string]string{"/": "<title>Open</title>"})
	r.act(t, "ada", openURL(site.URL))

	if status := procFile(r.onlyPid(t, "sway"), "status"); !strings.Contains(status, "NoNewPrivs:\t1") {
		t.Errorf("Sway could gain the capability to be real-time:\n%s", status)
	}
	if name := procFile(r.onlyPid(t, "crew-browser", "--no-startup-window"), "comm"); name != "crew-browser" {
		t.Errorf("the browser is called %q", name)
	}
	for pid, command := range r.processes() {
		if procFile(pid, "comm") == "chromium" {
			t.Errorf("pgrep -x chromium would find %s", command)
		}
	}
}
