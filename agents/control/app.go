package control

import (
	"errors"
	"os"
	"strings"

	"omacrew/agents"
	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (s *Server) handleApp() {
	handle(s, client.GetStatus, func(*call, client.None) (client.Status, error) {
		turns, err := s.Crew.RunningTurns()
		requests, failure := s.Crew.Requests()
		return client.Status{
			Running: true, Paused: s.Crew.Paused(), Version: client.Version, Pid: os.Getpid(),
			Working: len(turns), Waiting: len(requests), MaxAgents: s.Crew.MaxAgents(),
		}, errors.Join(err, failure)
	})
	handle(s, client.Doctor, func(c *call, _ client.None) ([]client.Check, error) { return s.diagnose(c), nil })
	handle(s, client.Quit, func(*call, client.None) (client.None, error) {
		s.Quit()
		return client.None{}, nil
	})
	handle(s, client.Open, func(_ *call, target client.Target) (client.None, error) {
		switch {
		case target.Page != "":
			return client.None{}, s.OpenPage(strings.ToLower(strings.TrimSpace(target.Page)))
		case target.Thread != "":
			thread, err := s.Crew.FindThread(target.Thread)
			if err != nil {
				return client.None{}, err
			}
			target = client.Target{Bot: thread.Bot, Thread: thread.ID}
		case target.Bot != "":
			bot, err := s.Crew.FindBot(target.Bot)
			if err != nil {
				return client.None{}, err
			}
			target.Bot = bot.ID
		}
		return client.None{}, s.Open(target.Bot, target.Thread)
	})
	handle(s, client.Stop, func(_ *call, target client.Target) (client.None, error) {
		if target.Thread != "" {
			return client.None{}, s.Crew.StopThread(target.Thread)
		}
		return client.None{}, s.Crew.StopBot(target.Bot)
	})
	handle(s, client.SetPaused, func(c *call, pause client.Switch) (client.None, error) {
		if err := s.mayGrantIf(c, !pause.On); err != nil {
			return client.None{}, err
		}
		return client.None{}, s.Crew.SetPaused(pause.On)
	})
}

func (s *Server) diagnose(c *call) []client.Check {
	database := client.Check{Name: "database", OK: true, Required: true, Detail: s.Crew.Path()}
	if err := s.Crew.Check(); err != nil {
		database.OK, database.Detail = false, err.Error()
	}
	checks := []client.Check{database}

	known, anyReady := each(s.Crew.ProbeAgents(c), s.wireAgent), false
	for _, agent := range known {
		anyReady = anyReady || agent.Ready
	}
	for _, agent := range known {
		if anyReady && agent.State == string(agents.NotInstalled) {
			continue // nobody needs them all
		}
		detail := strings.TrimSpace(agent.Version + " " + agent.Problem)
		checks = append(checks, client.Check{Name: "agent " + agent.ID, OK: agent.Ready, Required: !anyReady, Detail: detail})
	}

	screens := client.Check{Name: "screens", OK: true, Detail: i18n.T("Sway, D-Bus, WayVNC and Chromium are installed.")}
	if missing := s.Computer.Missing(); len(missing) > 0 {
		screens.OK, screens.Detail = false, i18n.Sprintf("Install these packages: %s", strings.Join(missing, ", "))
	} else if os.Geteuid() == 0 {
		screens.OK, screens.Detail = false, i18n.T("Screens do not work as root. Run Omacrew as an ordinary user.")
	}
	return append(checks, screens)
}
