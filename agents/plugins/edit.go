package plugins

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"omacrew/agents/grant"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/mcpconfig"
	"omacrew/agents/plugins/secrets"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

const maxServers = 200

// Imported is what became of one entry.
type Imported struct {
	// ID is that of the server, unless there is an error.
	Name, ID string
	// Replaced means that there was a server of that name.
	Replaced bool
	Err      error
	// Notes tell what the entry says that has no effect here, or another one.
	Notes []string
}

// Import adds the servers that a text describes. One that cannot be used does not keep the others out.
func (s *Service) Import(ctx context.Context, actor grant.Actor, text string) (outcomes []Imported, _ error) {
	if err := actor.MayGrant(); err != nil {
		return nil, err
	}
	entries, err := mcpconfig.Parse(text)
	s.editing.Lock()
	defer s.editing.Unlock()
	for _, entry := range entries {
		old, findOwnErr := s.findOwn(entry.Name)
		outcome := Imported{Name: tidyName(entry.Name), Err: entry.Err}
		if outcome.Err == nil {
			outcome.ID, outcome.Err = s.put(ctx, old, entry.Server)
		}
		if outcome.Err == nil {
			outcome.Replaced, outcome.Notes = findOwnErr == nil, entry.Notes
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, err
}

// NewIn names the servers that [Service.Import] would add, and not those that it would replace or refuse. It changes
// nothing.
func (s *Service) NewIn(text string) (names []string, _ error) {
	entries, err := mcpconfig.Parse(text)
	for _, entry := range entries {
		if entry.Err == nil && s.Vet(entry.Server) == nil {
			names = append(names, tidyName(entry.Name))
		}
	}
	return names, err
}

// ReadImport reads a file for [Service.Import].
func ReadImport(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(plain.Decode(file), mcpconfig.MaxSize+1))
	// A text over the limit may have been cut inside a character. Import refuses it for its size.
	if err == nil && len(text) <= mcpconfig.MaxSize && !utf8.Valid(text) {
		err = encoding.ErrInvalidUTF8
	}
	if err != nil {
		return "", i18n.Errorf("“%s” cannot be read as UTF-8 text: %w", filepath.Base(path), err)
	}
	return string(text), nil
}

// Add adds a server whose name is new, and returns its id.
func (s *Service) Add(ctx context.Context, actor grant.Actor, server mcpconfig.Server) (id string, _ error) {
	if err := actor.MayGrant(); err != nil {
		return "", err
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	return s.put(ctx, nil, server)
}

// Vet returns the error that [Service.Add] would find in a definition. It never waits.
func (s *Service) Vet(server mcpconfig.Server) error { return s.vet(nil, &server) }

// vet tidies a definition that is to take the place of old, which may be nil.
func (s *Service) vet(old *source, server *mcpconfig.Server) error {
	if err := tidy(server); err != nil {
		return err
	}
	switch other, findErr := s.find(server.Name); {
	case findErr == nil && other != old:
		return i18n.Errorf("There is already an MCP server named “%s”.", other.Name)
	case old == nil && len(s.Servers()) >= maxServers:
		return i18n.Errorf("There can be at most %d MCP servers.", maxServers)
	}
	return nil
}

// Edit changes a server. Edit is given its definition with the address as it is shown and with empty values, and
// whatever it leaves so keeps what it had.
func (s *Service) Edit(ctx context.Context, actor grant.Actor, nameOrID string, edit func(*mcpconfig.Server)) error {
	if err := actor.MayGrant(); err != nil {
		return err
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	old, err := s.findOwn(nameOrID)
	if err != nil {
		return err
	}
	server := Shown(old.MCPServer)
	edit(&server)
	had, privateOfErr := s.privateOf(ctx, old)
	needed := false
	if server.URL == old.URL && isMasked(old.URL) {
		server.URL, needed = had.URL, true
	}
	for _, values := range []struct{ now, before, otherKind map[string]string }{
		{server.Env, had.Env, had.Headers}, {server.Headers, had.Headers, had.Env},
	} {
		for name, value := range values.now {
			if value != "" {
				continue
			}
			if values.otherKind[name] != "" { // a variable must not go out as a header unasked
				return i18n.Errorf("The kind of server has changed, so enter the value of “%s” again.", name)
			}
			values.now[name], needed = values.before[name], true
		}
	}
	if needed && privateOfErr != nil {
		return privateOfErr
	}
	_, err = s.put(ctx, old, server)
	return err
}

// Shown is a definition with its values empty.
func Shown(server store.MCPServer) mcpconfig.Server {
	blank := func(names []string) map[string]string {
		values := map[string]string{}
		for _, name := range names {
			values[name] = ""
		}
		return values
	}
	return mcpconfig.Server{
		Name:         server.Name,
		Transport:    mcpconfig.Transport(server.Transport),
		Command:      slices.Clone(server.Command),
		Folder:       server.Folder,
		URL:          server.URL,
		Env:          blank(server.Env),
		Headers:      blank(server.Headers),
		Disabled:     server.Disabled,
		IncludeTools: slices.Clone(server.IncludeTools),
		ExcludeTools: slices.Clone(server.ExcludeTools),
	}
}

// put stores a definition in place of old, which may be nil. The new secrets get a new key, so that a crash between
// the two writes leaves the old definition whole.
func (s *Service) put(ctx context.Context, old *source, server mcpconfig.Server) (id string, _ error) {
	if err := s.vet(old, &server); err != nil {
		return "", err
	}
	values := private{URL: server.URL, Env: server.Env, Headers: server.Headers}
	stored := store.MCPServer{
		Name:         server.Name,
		Disabled:     server.Disabled,
		Transport:    string(server.Transport),
		Command:      server.Command,
		Folder:       server.Folder,
		URL:          masked(server.URL),
		Env:          slices.Sorted(maps.Keys(server.Env)),
		Headers:      slices.Sorted(maps.Keys(server.Headers)),
		IncludeTools: server.IncludeTools,
		ExcludeTools: server.ExcludeTools,
	}
	var had private
	if old != nil {
		had, _ = s.privateOf(ctx, old) // for a Turn that still has it. Unreadable ones are simply replaced
		stored.ID = old.ID
		if reflect.DeepEqual(had, values) {
			stored.Secrets = old.Secrets
		}
	}
	if stored.Secrets == "" && (len(values.Env)+len(values.Headers) > 0 || stored.URL != values.URL) {
		stored.Secrets = secrets.NewKey("server")
		if err := secrets.Put(ctx, s.config.Vault, stored.Secrets, values); err != nil {
			return "", err
		}
	}
	if old != nil && had.URL != values.URL { // or its token would go to another address
		if _, err := s.config.Accounts.ForgetServer(old.ID); err != nil {
			return "", err
		}
	}
	if err := s.config.Store.PutMCPServer(&stored); err != nil {
		return "", err
	}
	if old != nil && old.Secrets != stored.Secrets {
		s.dropSecrets(ctx, old)
	}
	return stored.ID, cmp.Or(s.reload(), s.Check(stored.ID))
}

func (s *Service) dropSecrets(ctx context.Context, old *source) {
	if old.Secrets == "" {
		return
	}
	if err := s.config.Vault.Delete(ctx, old.Secrets); err != nil {
		slog.Warn("could not delete the secrets of an MCP server", "server", old.Name, "error", err)
	}
}

// SetEnabled needs no secret.
func (s *Service) SetEnabled(actor grant.Actor, nameOrID string, enabled bool) error {
	if err := actor.MayGrantIf(enabled); err != nil {
		return err
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	old, err := s.findOwn(nameOrID)
	if err != nil {
		return err
	}
	stored := old.MCPServer
	stored.Disabled = !enabled
	return errors.Join(s.config.Store.PutMCPServer(&stored), s.reload())
}

// Remove deletes a server with its secrets, and revokes its sign-in.
func (s *Service) Remove(ctx context.Context, nameOrID string) (accounts.Revocation, error) {
	s.editing.Lock()
	defer s.editing.Unlock()
	old, err := s.findOwn(nameOrID)
	if err != nil {
		return accounts.Revocation{}, err
	}
	_, _ = s.privateOf(ctx, old) // for a Turn that still has it
	if err := s.config.Store.DeleteMCPServer(old.ID); err != nil {
		return accounts.Revocation{}, err
	}
	s.dropSecrets(ctx, old)
	reloadErr := s.reload()
	revocation, err := s.config.Accounts.ForgetServer(old.ID)
	return revocation, errors.Join(reloadErr, err)
}
