package team

import (
	"cmp"
	"errors"

	"omacrew/agents/inbox"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// A Bot with full access may do whatever its mail asks, so mail to it from a sandbox is a way out.

// permitNeeded returns nil unless mail between two Bots would leave a sandbox.
func (m *Mail) permitNeeded(senderID, recipientID string) (*store.Permit, error) {
	sender, senderErr := m.leadOf(senderID)
	recipient, recipientErr := m.leadOf(recipientID)
	if err := cmp.Or(senderErr, recipientErr); err != nil || sender.FullAccess || !recipient.FullAccess {
		return nil, err
	}
	return &store.Permit{Sender: sender.ID, Recipient: recipient.ID, Request: store.Request{
		BotName: sender.Name,
		Summary: i18n.Sprintf("Let %s mail %s from now on?", sender.Name, recipient.Name),
		Details: i18n.Sprintf(
			"%[2]s has full access, and may do for %[1]s what the sandbox forbids.",
			sender.Name,
			recipient.Name,
		),
	}}, nil
}

// permitToHear is the same Permit, asked for because a member of a Group would read what another has said there.
func permitToHear(speaker, listener store.Bot) store.Permit {
	return store.Permit{Sender: speaker.ID, Recipient: listener.ID, Request: store.Request{
		Summary: i18n.Sprintf("Let %s read what %s says, and take its mail, from now on?", listener.Name, speaker.Name),
		Details: i18n.Sprintf(
			"%[2]s has full access, and may do for %[1]s what the sandbox forbids.",
			speaker.Name,
			listener.Name,
		) + " " + i18n.T("If you reject this, it answers without those words. It can still read the Thread’s files and attachments."),
	}}
}

func (m *Mail) leadOf(bot string) (store.Bot, error) {
	worker, _, err := m.config.Store.AsWorker(bot)
	if err != nil {
		return store.Bot{}, err
	}
	return m.config.Store.Bot(cmp.Or(worker.Lead, bot))
}

func (m *Mail) decidePermit(request store.Request, response inbox.Response) (err error) {
	defer m.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged})
	if response.Accepted {
		err = m.config.Store.GivePermit(request)
	} else {
		err = m.refusePermit(request)
	}
	if errors.Is(err, store.ErrNotFound) {
		return inbox.NotWaiting(request)
	}
	return errors.Join(err, m.config.Crew.ResumeQueue())
}

func (m *Mail) refusePermit(request store.Request) error {
	senders, unused, err := m.config.Store.RefusePermit(request)
	if err != nil {
		return err
	}
	for _, thread := range unused {
		err = errors.Join(err, m.config.Bots.DropThread(thread))
	}
	for _, thread := range senders {
		text := i18n.T(
			"The person has not let your mail go to a Bot with full access. Carry on without it, or say why you cannot.",
		)
		err = errors.Join(err, m.config.Store.EnqueueFrom(store.Omacrew, thread, text))
	}
	return err
}
