package control

import (
	"strings"

	"omacrew/agents/control/client"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/providers"
)

func (s *Server) handleAccounts() {
	reading(s, client.ListServices, func(*call, client.None) (services []client.Service, _ error) {
		for _, p := range s.Accounts.Providers() {
			for _, service := range p.Services {
				services = append(services, client.Service{
					ID:       service.ID,
					Name:     service.Name,
					Provider: p.Name,
					Summary:  service.Summary,
					Client:   client.Guide(p.Client),
					Token:    client.Guide(p.Token),
					Ways:     each(p.Ways(), func(way providers.Way) string { return string(way) }),
				})
			}
		}
		return services, nil
	})
	reading(s, client.ListAccounts, func(*call, client.None) ([]client.Account, error) {
		return each(s.Accounts.Accounts(), wireAccount), nil
	})
	granting(s, client.SignIn, s.signIn)
	tightening(s, client.RemoveAccount, func(_ *call, ref client.AccountRef) (client.Revocation, error) {
		account, err := s.Accounts.Find(ref.Account)
		if err != nil {
			return client.Revocation{}, err
		}
		revocation, err := s.Accounts.Remove(account.ID, each(ref.Services, strings.ToLower)...)
		return client.Revocation(revocation), err
	})
}

func (s *Server) signIn(c *call, asked client.AccountSignIn) (client.Account, error) {
	wish := accounts.SignIn{
		Services:     each(asked.Services, strings.ToLower),
		Server:       asked.Server,
		Name:         asked.Name,
		NoBrowser:    asked.NoBrowser,
		ClientID:     asked.ClientID,
		ClientSecret: asked.ClientSecret,
		Token:        asked.Token,
		Show:         func(address string) { _ = c.send(client.Reply{Stdout: []byte(address + "\n")}) }, // a client that has gone ends the call
	}
	if asked.Automatic {
		wish.Way = providers.Automatic
	}
	if asked.Account != "" {
		account, err := s.Accounts.Find(asked.Account)
		if err != nil {
			return client.Account{}, err
		}
		wish.Account = account.ID
	}
	account, err := s.Accounts.SignIn(c, c.actor, wish)
	return wireAccount(account), err
}

func wireAccount(a accounts.Account) client.Account {
	state := "connected"
	if a.SignedOut {
		state = "signed_out"
	}
	return client.Account{
		ID:       a.ID,
		Name:     a.Label(),
		Place:    a.Place,
		Server:   a.Server,
		Services: append([]string{}, a.Services...),
		Way:      a.Way,
		State:    state,
	}
}
