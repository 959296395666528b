package control

import (
	"errors"
	"omacrew/agents/news"
	"slices"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
)

const maxNews = 200

func (s *Server) handleNews() {
	reading(s, client.SumUpNews, func(*call, client.None) (client.Digest, error) {
		digest, err := news.Read(s.Store)
		return client.Digest{
			Text: digest.Headline(), Ran: digest.Ran, Requests: digest.Requests, Failed: digest.Failures,
			Spent: client.Spent(digest.Spent),
		}, err
	})
	tightening(s, client.ListNews, func(_ *call, clear client.Switch) ([]client.News, error) {
		turns, err := s.Store.News(maxNews)
		missed, missedRunsErr := s.Store.MissedRuns(maxNews)
		err = errors.Join(err, missedRunsErr)
		if err == nil && clear.On {
			err = s.Threads.MarkAllRead()
		}
		listed := each(turns, func(n store.News) client.News {
			return client.News{
				Kind:   kindOf(n),
				Bot:    n.BotName,
				Title:  n.Title,
				Text:   n.Line,
				Thread: n.Thread,
				Offer:  string(n.Offer),
				Time:   n.Updated.Local(),
			}
		})
		for _, m := range missed {
			text := i18n.Plural("%d run was missed.", "%d runs were missed.", m.Count) + " " + m.Note
			listed = append(
				listed,
				client.News{Kind: "missed", Bot: m.BotName, Title: m.Name, Text: text, Time: m.Due.Local()},
			)
		}
		slices.SortStableFunc(listed, func(a, b client.News) int { return b.Time.Compare(a.Time) })
		return listed, err
	})
}

// kindOf never calls work done that waits for the person or for Workers.
func kindOf(thread store.News) string {
	switch {
	case thread.Failed():
		return string(thread.State)
	case thread.Waiting:
		return "waiting"
	case thread.Leading > 0:
		return string(store.TurnRunning)
	default:
		return string(thread.State)
	}
}
