package notify

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"omacrew/agents/control/client"
	"omacrew/computer/host/notification"
	"omacrew/resources/i18n"
	"omacrew/store"
)

const (
	newsLooked = 100
	bodyLength = 240
)

type key struct{ request, turn int64 }

// matter is an open Request or an unread Turn. Its notification lasts as long as it is that.
type matter struct {
	key
	thread string
	wanted bool
	note   notification.Note
	to     client.Destination
	// press is what its button does, given the leave to take the focus. None grants anything, since any program can
	// make the server report a press.
	press func(token string) error
}

func (n *notifier) matters() (matters []matter, err error) {
	settings, settingsErr := n.Store.Settings()
	requests, requestsErr := n.Inbox.Requests()
	news, newsErr := n.Store.News(newsLooked)
	for _, request := range requests {
		if request.ID > n.AfterRequest && request.Kind != store.HostCall { // the gate shows those itself
			matters = append(matters, n.ofRequest(request, settings))
		}
	}
	for _, turn := range news {
		// A Worker's failure is for its parent to deal with first, and work that waits has not finished.
		hasFinished := turn.State == store.TurnDone && !turn.Waiting && turn.Leading == 0
		if turn.Turn > n.AfterTurn && turn.Lead == "" && (hasFinished || turn.State == store.TurnFailed) {
			matters = append(matters, n.ofTurn(turn, settings))
		}
	}
	return matters, errors.Join(settingsErr, requestsErr, newsErr)
}

func (n *notifier) ofRequest(request store.Request, settings store.Settings) matter {
	m := matter{
		key:    key{request: request.ID},
		thread: request.Thread,
		wanted: settings.NotifyRequests,
		note: notification.Note{
			Title: i18n.Sprintf("%s needs you", cmp.Or(request.BotName, "Omacrew")),
			Body:  body(request.Summary, request.Command),
			Stays: true,
		},
		to: client.Destination{Request: strconv.FormatInt(request.ID, 10)},
	}
	if request.Kind == store.Approval {
		m.note.Button, m.press = i18n.T("Reject"), func(string) error { return n.Inbox.Reject(request) }
	}
	return m
}

func (n *notifier) ofTurn(turn store.News, settings store.Settings) matter {
	m := matter{
		key:    key{turn: turn.Turn},
		thread: turn.Thread,
		wanted: settings.NotifyFinished,
		note: notification.Note{
			Title:  i18n.Sprintf("%s has finished", turn.BotName),
			Body:   body(turn.Title, turn.Line),
			Button: i18n.T("Mark as Read"),
		},
		to:    client.Destination{Thread: turn.Thread},
		press: func(string) error { return n.Threads.MarkRead(turn.Thread) },
	}
	if turn.State == store.TurnFailed {
		m.wanted, m.note.Title = settings.NotifyFailed, i18n.Sprintf("%s could not finish", turn.BotName)
	}
	if turn.Offer != "" {
		m.note.Button, m.press = turn.Offer.Label(), func(token string) error { return n.takeOffer(turn, token) }
	}
	return m
}

func (n *notifier) takeOffer(turn store.News, token string) error {
	if turn.Offer.NeedsWindow() {
		return n.Open(client.Destination{Thread: turn.Thread, Offer: string(turn.Offer), Token: token})
	}
	return n.Messages.TakeOffer(turn.Thread, turn.Offer)
}

func body(first, second string) string {
	text := []rune(strings.TrimSpace(first + "\n" + second))
	if len(text) > bodyLength {
		return string(text[:bodyLength-1]) + "…"
	}
	return string(text)
}
