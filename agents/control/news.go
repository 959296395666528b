package control

import (
	"omacrew/agents/control/client"
	"omacrew/store"
)

const maxNews = 200

func (s *Server) handleNews() {
	handle(s, client.ListNews, func(_ *call, clear client.Switch) ([]client.News, error) {
		news, err := s.Crew.News(maxNews)
		if err == nil && clear.On {
			err = s.Crew.MarkAllRead()
		}
		return each(news, func(n store.News) client.News {
			return client.News{Kind: string(n.State), Bot: n.BotName, Title: n.Title, Text: n.Line, Thread: n.Thread, Time: n.Updated.Local()}
		}), err
	})
}
