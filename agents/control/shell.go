package control

import (
	"cmp"

	"omacrew/agents/control/client"
	"omacrew/computer"
	"omacrew/resources/i18n"
)

// handleShell serves the programs that Agents start.
func (s *Server) handleShell() {
	handle(s, client.OpenOnScreen, func(c *call, page client.Page) (client.None, error) {
		bot, _, err := peer(c.conn)
		if err != nil || bot == "" {
			return client.None{}, cmp.Or(err, i18n.Errorf("Only a Bot’s programs have a Screen to open pages on."))
		}
		_, err = s.Computer.Act(c, bot, []computer.Action{{Action: "open_url", URL: page.URL}})
		return client.None{}, err
	})
	handle(s, client.EnterScreen, func(c *call, program client.Entering) ([]string, error) {
		bot, _, err := peer(c.conn)
		if err != nil || bot == "" {
			return nil, cmp.Or(err, i18n.Errorf("Only a Bot’s programs have a Screen to open windows on."))
		}
		return s.Computer.ScreenEnvironment(c, bot, program.Launcher)
	})
}
