package control

import (
	"omacrew/agents/control/client"
	"omacrew/store"
)

func (s *Server) handleBots() {
	handle(s, client.ListBots, func(*call, client.None) ([]client.Bot, error) {
		bots, err := s.Crew.BotSummaries()
		return each(bots, func(summary store.BotSummary) client.Bot { return wireBot(summary.Bot) }), err
	})
	handle(s, client.CreateBot, func(_ *call, b client.NewBot) (client.Bot, error) {
		bot, err := s.Crew.CreateBot(store.Bot{Name: b.Name, Agent: b.Agent, Model: b.Model, Instructions: b.Instructions})
		return wireBot(bot), err
	})
	handle(s, client.EditBot, func(_ *call, edit client.BotEdit) (client.Bot, error) {
		bot, err := s.Crew.EditBot(edit.Bot, func(bot *store.Bot) {
			assign(&bot.Name, edit.Name)
			assign(&bot.Model, edit.Model)
			assign(&bot.Instructions, edit.Instructions)
		})
		return wireBot(bot), err
	})
	handle(s, client.DeleteBot, func(_ *call, target client.Target) (client.Bot, error) {
		bot, err := s.Crew.DeleteBot(target.Bot)
		return wireBot(bot), err
	})
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func wireBot(bot store.Bot) client.Bot {
	return client.Bot{ID: bot.ID, NewBot: client.NewBot{Name: bot.Name, Agent: bot.Agent, Model: bot.Model, Instructions: bot.Instructions}}
}
