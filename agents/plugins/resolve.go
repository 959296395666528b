package plugins

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omacrew/agents/plugins/secrets"
)

// resolved is a definition with its secrets, and with its variables filled in.
type resolved struct {
	Command, Env []string
	Folder, URL  string
	Headers      map[string]string
	// inErrors masks all its values, and inResults those that look like credentials: a path or a user name that
	// was masked in a result would spoil it.
	inErrors, inResults *strings.Replacer
}

var credentialName = regexp.MustCompile(
	`(?i)key|token|secret|pass|pwd|auth|credential|cookie|session|private|dsn|(^|_)pat($|_)|_ur[il]$|connection`,
)

// Shorter values are too likely to occur by chance.
const (
	shortestInErrors  = 4
	shortestInResults = 8
)

func (s *Service) resolve(ctx context.Context, from *source, folder string) (r resolved, err error) {
	values, err := s.privateOf(ctx, from)
	if err != nil {
		return r, err
	}
	base := s.config.Env()
	v := &variables{env: base, folder: folder}
	r = resolved{
		Env: slices.Clone(base), Folder: v.fillPath(from.Folder), URL: v.fill(values.URL),
		Headers: map[string]string{},
	}
	if !filepath.IsAbs(r.Folder) {
		r.Folder = filepath.Join(folder, r.Folder)
	}
	r.Command = v.fillCommand(from.Command, values.Env)
	if from.Folder == "" && len(r.Command) > 0 {
		if err := r.startApart(cmp.Or(s.config.StartFolder, "/")); err != nil {
			return r, err
		}
	}
	var all, credentials []string
	for name, value := range values.Env {
		value = v.fillPath(value)
		r.Env, all = append(r.Env, name+"="+value), append(all, value)
		if credentialName.MatchString(name) && !plainAddress.MatchString(value) {
			credentials = append(credentials, value)
		}
	}
	for name, value := range values.Headers {
		r.Headers[name] = v.fill(value)
		_, token, _ := strings.Cut(r.Headers[name], " ")
		all = append(all, r.Headers[name], token)
		if credentialName.MatchString(name) {
			credentials = append(credentials, r.Headers[name], token)
		}
	}
	credentials = slices.Concat(credentials, v.credentials, privatePartsOf(r.URL))
	r.inErrors, r.inResults = hider(slices.Concat(all, credentials), shortestInErrors), hider(
		credentials,
		shortestInResults,
	)
	if v.err == nil && from.URL != "" {
		return r, checkAddress(r.URL)
	}
	return r, v.err
}

// startApart keeps a server out of the folder that a Bot writes to. It runs outside the sandbox, and launchers such as
// npx and uv take code from where they start. Its arguments still mean what they did.
func (r *resolved) startApart(empty string) error {
	for i, word := range r.Command {
		if word == "." || strings.HasPrefix(word, "./") {
			r.Command[i] = filepath.Join(r.Folder, word)
		}
	}
	r.Folder = empty
	return os.MkdirAll(empty, 0o700)
}

// plainAddress is one with no password or query, as in JIRA_URL.
var plainAddress = regexp.MustCompile(`^https?://[^@?]*$`)

func hider(values []string, shortest int) *strings.Replacer {
	return secrets.Hider(slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		return len(value) < shortest
	})...)
}
