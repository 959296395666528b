//go:build guest

package guest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
)

type sent struct{ Thread, State, Error string }

// use has Ada call a tool in a new Thread, and returns what the model was shown of it.
func (r rig) use(tool, arguments string) string {
	r.Helper()
	model().When("Use it", agenttest.Answer{agenttest.Call(tool, arguments)}, agenttest.Answer{agenttest.Say("Used.")})
	if turn := ctl[sent](r, "send", "Ada", "Use it", "--wait"); turn.State != "done" {
		r.Fatalf("the Turn gave %+v", turn)
	}
	return model().Last().LastMessage().Text
}

func inShell(script string) string {
	arguments, _ := json.Marshal(map[string]string{"command": script}) // it has only a string
	return string(arguments)
}

func unitOf(pid string) string { return strings.TrimSpace(read("/proc/" + pid + "/cgroup")) }

func (r rig) appUnit() string {
	path := unitOf(fmt.Sprint(r.status().Pid))
	return path[strings.LastIndex(path, "/")+1:]
}

func (r rig) expectOwnScope() {
	r.Helper()
	r.expectContains(unitOf(fmt.Sprint(r.status().Pid)), "/app.slice/app-org.omacrew.Omacrew-")
	r.expectContains(r.run("systemctl", "--user", "show", "-p", "OOMPolicy", r.appUnit()), "=continue")
}

func TestABotFillsInAFormAfterAStartFromTheBar(t *testing.T) {
	r := newRig(t)
	r.expectOwnScope()
	limits := read(fmt.Sprintf("/proc/%d/limits", r.status().Pid))
	if !regexp.MustCompile(`Max realtime timeout +0 `).MatchString(limits) {
		t.Fatalf("the app was started with\n%s", limits)
	}
	r.expectContains(r.run("/usr/sbin/getcap", "/usr/bin/sway"), "cap_sys_nice")

	names := make(chan string, 1)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if name := request.FormValue("name"); name != "" {
			names <- name
		}
		fmt.Fprint(w, `<!doctype html><meta charset=utf-8><form><input name=name aria-label=Name><button>Send</button>`)
	}))
	defer site.Close()
	var page string
	r.await("the page", func() bool { // an emulated Chromium may miss the limit for its first start
		page = r.use("browser", fmt.Sprintf(`{"actions": [{"action": "navigate", "url": %q}]}`, site.URL))
		t.Log(page)
		return strings.Contains(page, "textbox")
	})
	refs := regexp.MustCompile(`\be\d+\b`).FindAllString(page, -1)
	t.Log(r.use("browser", fmt.Sprintf(`{"actions": [{"action": "fill", "ref": %q, "text": "Zoë"},
		{"action": "click", "ref": %q}]}`, refs[0], refs[1])))
	r.await("the form", func() bool { return len(names) > 0 })
	if name := <-names; name != "Zoë" {
		t.Errorf("the site got %q", name)
	}
	r.run("omacrewctl", "screen", "shot", "Ada", "/share/pictures/screen.png")

	sway := r.run("pgrep", "-x", "sway")
	r.expectContains(r.run("chrt", "-p", sway), "SCHED_OTHER")
	for _, pid := range []string{sway, r.run("pgrep", "-o", "-x", "crew-browser")} {
		r.expectContains(unitOf(pid), "/omacrew.slice/omacrew-")
	}
	slice, _, _ := strings.Cut(strings.TrimPrefix(unitOf(sway), "0::"), "/omacrew-")
	if weight := read("/sys/fs/cgroup" + slice + "/cpu.weight"); weight != "20\n" {
		t.Errorf("the Bots have the CPU weight %q", weight)
	}
	if succeeds("pgrep", "-x", "chromium") {
		t.Error("Omarchy would take our browser for the person's")
	}
	r.run("omacrewctl", "screen", "release", "Ada")
}

func TestOnlyABotWithFullAccessAndTheHostToolsReachesHyprland(t *testing.T) {
	r := newRig(t)
	r.run("touch", inHome("diary"))
	script := inShell(`hyprctl reload; test -e /home/person/diary || echo no diary; ls /run/user/1000/hypr`)
	r.expectContains(r.use("bash", script), "takes full access and the Host tools", "no diary", "No such file")
	r.run("omacrewctl", "bot", "edit", "Ada", "--access", "full", "--host-tools")
	defer r.run("omacrewctl", "bot", "edit", "Ada", "--access", "sandbox", "--host-tools=false")
	if got := r.use("bash", script); !strings.HasPrefix(got, "ok\n") || strings.Contains(got, "no diary") {
		t.Errorf("with full access the shell got %q", got)
	}
}

func TestATurnHoldsOffSleepAndItsRequestStays(t *testing.T) {
	r := newRig(t)
	locks := func() string { return r.run("systemd-inhibit", "--list", "--no-legend") }
	gate := agenttest.NewGate()
	model().When("Work", agenttest.Answer{gate.Hold(), agenttest.Call("ask_for_help", `{"reason": "Sign in, please"}`)})
	r.run("omacrewctl", "send", "Ada", "Work")
	r.await("the lock", func() bool { return regexp.MustCompile(`Omacrew .* sleep .* block`).MatchString(locks()) })
	gate.Open()
	r.await("the notification", func() bool {
		return r.run("omarchy-shell", "probe", "note") == "Critical: Ada needs you"
	})
	r.await("the lock to go", func() bool { return !strings.Contains(locks(), "Omacrew") })
	r.run("omacrewctl", "stop", "Ada")
}

func TestRunningOutOfMemoryEndsOnlyWhatRanOut(t *testing.T) {
	r := newRig(t)
	app, hyprland := r.status().Pid, r.run("pgrep", "-x", "Hyprland")
	expectSession := func() {
		r.run("systemctl", "--user", "is-active", "graphical-session.target")
		if now := r.run("pgrep", "-x", "Hyprland"); now != hyprland {
			t.Errorf("Hyprland was %s and is %s", hyprland, now)
		}
	}
	r.run("omacrewctl", "settings", "--bot-memory-gb", "2")
	gate := agenttest.NewGate()
	model().When("Wait", agenttest.Answer{gate.Hold(), agenttest.Say("Still here.")})
	bystander := ctl[sent](r, "send", "Ada", "Wait").Thread
	r.await("the other Turn", func() bool {
		select {
		case <-gate.Reached():
			return true
		default:
			return false
		}
	})

	model().When("Build", agenttest.Answer{agenttest.Call("bash", inShell("tail /dev/zero"))})
	printed, _ := try("omacrewctl", "send", "Ada", "Build", "--wait")
	r.expectContains(printed, "ran out of memory and were ended")
	gate.Open()
	r.await("the other Turn's end", func() bool {
		return ctl[client.Transcript](r, "thread", "show", bystander).State == "done"
	})
	expectSession()
	if now := r.status().Pid; now != app {
		t.Errorf("the app was %d and is %d", app, now)
	}
	if failed := r.run("systemctl", "--user", "--failed", "--no-legend"); strings.Contains(failed, "omacrew") {
		t.Errorf("these units are left:\n%s", failed)
	}

	t.Log("the kernel kills the app itself")
	r.run("systemctl", "--user", "set-property", "--runtime", r.appUnit(), "MemoryMax=1M")
	r.await("the kill", func() bool { return read(fmt.Sprintf("/proc/%d/cmdline", app)) == "" })
	r.await("the Bots' scopes to go", func() bool {
		return r.run("systemctl", "--user", "list-units", "--no-legend", "omacrew-*") == ""
	})
	expectSession()

	t.Log("it starts again as a service, as it does at login")
	r.run("systemd-run", "--user", "-p", "ExitType=cgroup", inHome(".local/bin/omacrew"), "--background")
	r.await("the app", func() bool { return r.status().Running })
	r.expectOwnScope()
	r.expectContains(r.use("bash", inShell("echo alive")), "alive")
}
