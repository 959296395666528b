package control

import (
	"errors"
	"os"
	"runtime"
	"strings"

	"omacrew/agents"
	"omacrew/agents/control/client"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
)

func (s *Server) handleApp() {
	reading(s, client.GetStatus, func(*call, client.None) (client.Status, error) { return s.Status() })
	reading(s, client.FollowStatus, s.followStatus)
	reading(s, client.Doctor, func(c *call, _ client.None) ([]client.Check, error) { return s.diagnose(c), nil })
	reading(s, client.GetResources, func(*call, client.None) (client.Resources, error) {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return client.Resources{Goroutines: runtime.NumGoroutine(), HeapBytes: memory.HeapAlloc}, nil
	})
	tightening(s, client.Quit, func(*call, client.None) (client.None, error) {
		s.Quit()
		return client.None{}, nil
	})
	tightening(s, client.Open, func(_ *call, to client.Destination) (client.None, error) {
		return client.None{}, s.Open(to)
	})
	tightening(s, client.StopLatest, func(_ *call, among client.Among) (client.Target, error) {
		thread, err := s.latestThread(among.Bot, among.Folder, true)
		if err == nil && thread.ID != "" {
			err = s.Crew.StopThread(thread.ID)
		}
		return client.Target{Bot: thread.Bot, Thread: thread.ID}, err
	})
	tightening(s, client.Stop, func(_ *call, target client.Target) (client.None, error) {
		if target.Thread != "" {
			return client.None{}, s.Crew.StopThread(target.Thread)
		}
		return client.None{}, s.Crew.StopBot(target.Bot)
	})
	granting(s, client.SetPaused, func(c *call, pause client.Switch) (client.None, error) {
		return client.None{}, s.Crew.SetPaused(c.actor, pause.On)
	})
	granting(s, client.TogglePause, func(c *call, _ client.None) (client.Switch, error) {
		on := !s.Crew.Paused()
		return client.Switch{On: on}, s.Crew.SetPaused(c.actor, on)
	})
}

func (s *Server) diagnose(c *call) []client.Check {
	database := client.Check{Name: "database", OK: true, Required: true, Detail: s.Store.Path()}
	if err := s.Store.Check(); err != nil {
		database.OK, database.Detail = false, err.Error()
	}
	checks := []client.Check{database}

	known, anyReady := each(s.Roster.ProbeAgents(c), s.wireAgent), false
	for _, agent := range known {
		anyReady = anyReady || agent.Ready
	}
	for _, agent := range known {
		if anyReady && agent.State == string(agents.NotInstalled) {
			continue // nobody needs them all
		}
		detail := diagnosisOf(agent)
		checks = append(
			checks,
			client.Check{Name: "agent " + agent.ID, OK: agent.Ready, Required: !anyReady, Detail: detail},
		)
	}

	screens := client.Check{
		Name:   "screens",
		OK:     true,
		Detail: i18n.T("Sway, D-Bus, WayVNC and Chromium are installed."),
	}
	if missing := s.Computer.Missing(); len(missing) > 0 {
		screens.OK, screens.Detail = false, i18n.Sprintf("Install these packages: %s", strings.Join(missing, ", "))
	} else if os.Geteuid() == 0 {
		screens.OK, screens.Detail = false, i18n.T("Screens do not work as root. Run Omacrew as an ordinary user.")
	}
	return append(checks, screens, checkSandbox())
}

func checkSandbox() client.Check {
	check := client.Check{Name: "sandbox", Detail: sandbox.Weakness()}
	if unavailable, isSo := errors.AsType[*sandbox.UnavailableError](sandbox.Check()); isSo {
		check.Detail = strings.TrimSpace(unavailable.Summary + " " + plain.OneLine(unavailable.Details))
	}
	if check.Detail == "" {
		check.OK, check.Detail = true, i18n.T("Bubblewrap works, and abstract sockets are cut off.")
	}
	return check
}
