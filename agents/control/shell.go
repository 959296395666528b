package control

import (
	"errors"

	"omacrew/agents/control/client"
	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// handleShell serves the programs that Agents start.
func (s *Server) handleShell() {
	tightening(s, client.OpenOnScreen, func(c *call, page client.Page) (client.None, error) {
		bot, err := s.botAtItsScreen(c)
		if err == nil {
			err = s.Computer.OpenBrowser(c, bot, page.Thread, page.URL)
		}
		return client.None{}, err
	})
	tightening(s, client.EnterScreen, func(c *call, _ client.None) ([]string, error) {
		bot, err := s.botAtItsScreen(c)
		if err != nil {
			return nil, err
		}
		return s.Computer.ScreenEnvironment(c, bot)
	})
	reading(s, client.FindHyprland, s.findHyprland)
}

// findHyprland asks for full access as well, since whoever has Hyprland's socket can run any command outside a sandbox.
func (s *Server) findHyprland(c *call, _ client.None) (string, error) {
	id, _, err := grant.BotOf(c.pid)
	if err != nil {
		return "", err
	}
	bot, err := s.Store.Bot(id)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return "", err
	}
	if c.sandboxed || !bot.FullAccess || !bot.HasHostTools() {
		return "", i18n.Errorf("hyprctl works the person’s own desktop, so it takes full access and the Host tools. " +
			"Only the person can give those, in this Bot’s settings.")
	}
	if s.Crew.Paused() {
		return "", i18n.Errorf("Omacrew is paused.")
	}
	signature := s.Session().Get("HYPRLAND_INSTANCE_SIGNATURE")
	if signature == "" {
		return "", i18n.Errorf("Hyprland is not running.")
	}
	return signature, nil
}

// botAtItsScreen returns the Bot that the caller works for. It refuses during a takeover, when a new window or page
// would take the keys that the person is typing.
func (s *Server) botAtItsScreen(c *call) (string, error) {
	bot, _, err := grant.BotOf(c.pid)
	switch {
	case err != nil:
	case bot == "":
		err = i18n.Errorf("Only a Bot’s programs have a Screen to open windows on.")
	case s.Computer.State(bot).Controlled:
		err = i18n.Errorf("The person has taken control of this Screen, so nothing was opened.")
	}
	return bot, err
}
