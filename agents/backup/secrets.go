package backup

import (
	"context"
	"errors"
	"slices"
	"time"

	"omacrew/agents/plugins/accounts"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// keyringTimeout is how long a restore waits for the person to unlock their keyring.
const keyringTimeout = 20 * time.Second

// present is what the database that is being replaced knows of secrets. A key or token that has changed since the
// backup was made is kept under a new name, and the old one is gone.
type present struct {
	servers   []store.MCPServer
	accounts  []store.Account
	slack     store.SlackLink
	passwords []store.Password
}

// readPresent returns as much as it can, since that database may be damaged or missing.
func (s *Service) readPresent() (now present) {
	reader, closeReader, err := store.OpenReader(s.config.DataDir)
	if err != nil {
		return now
	}
	defer closeReader() //nolint:errcheck // nothing was written
	now.servers, _ = reader.MCPServers()
	now.accounts, _ = reader.Accounts()
	now.slack, _ = reader.SlackLink()
	now.passwords, _ = reader.Passwords()
	return now
}

// settleSecrets gives what is restored the secrets that it has now. It marks and lists what has none on this computer.
func (s *Service) settleSecrets(ctx context.Context, database *store.Store) (signIns []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, keyringTimeout)
	defer cancel()
	isMissing := func(key string) bool { return key != "" && s.config.Vault.Lacks(ctx, key) }
	now := s.readPresent()
	servers, serversErr := now.settleServers(database, isMissing)
	signedOut, accountsErr := now.settleAccounts(database, isMissing)
	slack, slackErr := now.settleSlack(database, isMissing)
	passwords, passwordsErr := now.settlePasswords(database, isMissing)
	return slices.Concat(servers, signedOut, slack, passwords),
		errors.Join(serversErr, accountsErr, slackErr, passwordsErr)
}

func (now present) settleServers(database *store.Store, isMissing func(string) bool) (names []string, err error) {
	servers, err := database.MCPServers()
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, server := range servers {
		ids = append(ids, server.ID)
		same := slices.IndexFunc(now.servers, func(other store.MCPServer) bool { return other.ID == server.ID })
		if same >= 0 && now.servers[same].Secrets != server.Secrets {
			// A key goes only to the program or address that it was given for, so those come along.
			current := now.servers[same]
			current.Name, current.Disabled = server.Name, server.Disabled
			current.IncludeTools, current.ExcludeTools = server.IncludeTools, server.ExcludeTools
			server = current
			err = errors.Join(err, database.PutMCPServer(&server))
		}
		if isMissing(server.Secrets) {
			names = append(names, i18n.Sprintf("the Plugin %s", server.Name))
			problem := i18n.T("A backup holds no keys. Enter this server’s again.")
			err = errors.Join(err, database.PutMCPCatalog(server.ID, store.MCPCatalog{Problem: problem}))
		}
	}
	// Those of Services are read afresh, since their accounts may be signed out.
	return names, errors.Join(err, database.KeepMCPCatalogs(ids))
}

func (now present) settleAccounts(database *store.Store, isMissing func(string) bool) (names []string, err error) {
	restored, err := database.Accounts()
	if err != nil {
		return nil, err
	}
	for _, account := range restored {
		for _, current := range now.accounts {
			isSame := current.Provider == account.Provider && current.Server == account.Server &&
				current.Identity == account.Identity
			if isSame && (current.ID == account.ID || current.Identity != "") {
				current.ID = account.ID
				account = current
			}
		}
		account.SignedOut = account.SignedOut || isMissing(account.Secrets)
		if account.SignedOut {
			names = append(names, accounts.Account{Account: account}.Title())
		}
		if account.SignedOut && account.Server != "" {
			err = errors.Join(err, database.PutMCPCatalog(account.Server, store.MCPCatalog{SignIn: true}))
		}
		err = errors.Join(err, database.PutAccount(&account, nil))
	}
	return names, err
}

func (now present) settleSlack(database *store.Store, isMissing func(string) bool) (names []string, err error) {
	link, err := database.SlackLink()
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	if err == nil && now.slack.Team == link.Team && now.slack.Self == link.Self {
		link.Secrets = now.slack.Secrets
		err = database.PutSlackLink(link)
	}
	if err == nil && isMissing(link.Secrets) {
		names = []string{"Slack"}
	}
	return names, err
}

// settlePasswords also keeps those that were stored after the backup was made, which nothing could delete otherwise.
func (now present) settlePasswords(database *store.Store, isMissing func(string) bool) (names []string, err error) {
	for _, current := range now.passwords {
		restored, findErr := database.Password(current.Name)
		if findErr != nil && !errors.Is(findErr, store.ErrNotFound) {
			return nil, findErr
		}
		current.ID = restored.ID
		err = errors.Join(err, database.PutPassword(&current))
	}
	all, listErr := database.Passwords()
	for _, password := range all {
		if isMissing(password.Secrets) {
			names = append(names, i18n.Sprintf("the password “%s”", password.Name))
		}
	}
	return names, errors.Join(err, listErr)
}
