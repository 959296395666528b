package control

import (
	"omacrew/agents/control/client"
	"omacrew/store"
)

func (s *Server) handleScreens() {
	s.handleShell()
	tightening(s, client.ExecOnScreen, s.execOnScreen)
	reading(s, client.ListScreens, s.listScreens)
	reading(s, client.ListFrames, s.listFrames)
	tightening(s, client.TakeScreen, s.onBot(s.takeScreen))
	tightening(s, client.ReleaseScreen, s.onBot(func(_ *call, bot string) error {
		s.Computer.Release(bot)
		return nil
	}))
	granting(s, client.HandBack, func(c *call, target client.Target) (client.None, error) {
		if target.Bot == "" {
			return client.None{}, s.Computer.HandBack(c.actor, "")
		}
		return s.onBot(func(_ *call, bot string) error { return s.Computer.HandBack(c.actor, bot) })(c, target)
	})
	tightening(s, client.OpenBrowser, func(c *call, page client.BotPage) (client.None, error) {
		return s.onBot(
			func(c *call, bot string) error { return s.Computer.OpenBrowser(c, bot, "", page.URL) },
		)(c, client.Target{Bot: page.Bot})
	})
	reading(s, client.ShootScreen, func(c *call, target client.Target) (picture client.Picture, err error) {
		bot, err := s.Store.FindBot(target.Bot)
		if err == nil {
			picture.PNG, err = s.Computer.Screenshot(c, bot.ID)
		}
		return picture, err
	})
}

// onBot gives act the id of the Bot that a call names.
func (s *Server) onBot(act func(c *call, bot string) error) func(*call, client.Target) (client.None, error) {
	return func(c *call, target client.Target) (client.None, error) {
		bot, err := s.Store.FindBot(target.Bot)
		if err == nil {
			err = act(c, bot.ID)
		}
		return client.None{}, err
	}
}

func (s *Server) listScreens(*call, client.None) ([]client.Screen, error) {
	bots, err := s.Store.BotSummaries()
	screens := []client.Screen{}
	for _, bot := range bots {
		if state := s.Computer.State(bot.ID); state.Size.X > 0 {
			screens = append(screens, client.Screen{
				Bot: bot.Name, BotID: bot.ID, Width: state.Size.X, Height: state.Size.Y,
				Controlled: state.Controlled, Waiting: len(state.Waiting) > 0,
			})
		}
	}
	return screens, err
}

// takeScreen holds a Screen for as long as the client stays.
func (s *Server) takeScreen(c *call, bot string) error {
	control, err := s.Computer.TakeControl(c, bot, func(string) {})
	if err != nil {
		return err
	}
	select {
	case <-control.Seated():
		err = c.send(client.Reply{Stdout: []byte("\n")})
	case <-control.Done():
	}
	<-control.Done()
	return err
}

func (s *Server) listFrames(_ *call, target client.Target) ([]client.Frame, error) {
	thread, err := s.Store.FindThread(target.Thread)
	if err != nil {
		return nil, err
	}
	turns, err := s.Store.Turns(thread.ID)
	listed := []client.Frame{}
	for i := 0; err == nil && i < len(turns); i++ {
		var frames []store.Frame
		frames, err = s.Store.Frames(turns[i].ID)
		for _, frame := range frames {
			listed = append(listed, client.Frame{
				Turn: wireID(turns[i].ID), Entry: wireID(frame.Entry), Time: frame.Taken.Local(), Path: frame.Path,
				Marks: each(frame.Marks, func(mark store.Point) client.Point { return client.Point(mark) }),
			})
		}
	}
	return listed, err
}
