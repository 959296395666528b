package control

import (
	"omacrew/agents/control/client"
	"omacrew/agents/passwords"
	"omacrew/store"
)

func (s *Server) handlePasswords() {
	reading(s, client.ListPasswords, func(*call, client.None) ([]client.Password, error) {
		entries, err := s.Passwords.List()
		return each(entries, wirePassword), err
	})
	granting(s, client.AddPassword, func(c *call, edit client.PasswordEdit) (client.Password, error) {
		entry, err := s.Passwords.Add(c, c.actor, edit.Site, passwordChange(edit))
		return wirePassword(entry), err
	})
	granting(s, client.EditPassword, func(c *call, edit client.PasswordEdit) (client.Password, error) {
		entry, err := s.Passwords.Edit(c, c.actor, edit.Password, passwordChange(edit))
		return wirePassword(entry), err
	})
	tightening(s, client.RemovePassword, func(c *call, ref client.PasswordRef) (client.None, error) {
		return client.None{}, s.Passwords.Remove(c, ref.Password)
	})
}

func passwordChange(edit client.PasswordEdit) passwords.Change {
	return passwords.Change{Name: edit.Name, User: edit.User, Secret: edit.Secret, Bots: edit.Bots}
}

func wirePassword(entry passwords.Entry) client.Password {
	return client.Password{
		Name: entry.Name,
		Site: entry.Origin,
		User: entry.User,
		Bots: each(entry.Bots, func(bot store.Bot) string { return bot.Name }),
	}
}
