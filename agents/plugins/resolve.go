package plugins

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omacrew/agents/plugins/secrets"
	"omacrew/agents/program"
	"omacrew/resources/i18n"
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

// reference matches ${NAME} and ${NAME:-default} of Claude Code, ${env:NAME} of VS Code and Cursor, and {env:NAME} of
// opencode. It also matches what only those clients can fill in, such as ${input:ID} and {file:PATH}.
var reference = regexp.MustCompile(`\$\{(?:env:)?([\w.-]+?)(:-[^}]*)?\}|\{env:(\w+)\}|(\$\{(?:input|config|command):|\{file:)[^}]+\}`)

var credentialName = regexp.MustCompile(`(?i)key|token|secret|pass|pwd|auth|credential|cookie|session|private|dsn|(^|_)pat($|_)|_ur[il]$|connection`)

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
	home := program.Variable(base, "HOME")
	var all, credentials []string
	// fill leaves the references of the entry's own variables in arguments, where anyone could read their values.
	// Servers that are written that way fill them in themselves.
	fill := func(text string, isArgument bool) string {
		return reference.ReplaceAllStringFunc(text, func(whole string) string {
			match := reference.FindStringSubmatch(whole)
			name := match[1] + match[3]
			if _, own := values.Env[name]; own && isArgument {
				return whole
			}
			value := cmp.Or(map[string]string{"workspaceFolder": folder, "userHome": home}[name], program.Variable(base, name))
			switch {
			case match[4] != "":
				err = cmp.Or(err, i18n.Errorf("It needs a value in place of %s. Edit it and enter one.", whole))
			case value == "" && match[2] == "":
				err = cmp.Or(err, i18n.Errorf("It needs the variable %s, which is not set. Edit it and enter the value.", name))
			case credentialName.MatchString(name):
				credentials = append(credentials, value)
			}
			return cmp.Or(value, strings.TrimPrefix(match[2], ":-"))
		})
	}
	inHome := func(path string) string {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			return filepath.Join(home, rest)
		}
		return path
	}

	r = resolved{Env: slices.Clone(base), Folder: inHome(fill(from.Folder, false)), URL: fill(values.URL, false), Headers: map[string]string{}}
	if !filepath.IsAbs(r.Folder) {
		r.Folder = filepath.Join(folder, r.Folder)
	}
	for _, word := range from.Command {
		r.Command = append(r.Command, inHome(fill(word, true)))
	}
	for name, value := range values.Env {
		value = fill(value, false)
		if r.Env, all = append(r.Env, name+"="+value), append(all, value); credentialName.MatchString(name) && !plainAddress.MatchString(value) {
			credentials = append(credentials, value)
		}
	}
	for name, value := range values.Headers {
		r.Headers[name] = fill(value, false)
		_, token, _ := strings.Cut(r.Headers[name], " ")
		if all = append(all, r.Headers[name], token); credentialName.MatchString(name) {
			credentials = append(credentials, r.Headers[name], token)
		}
	}
	credentials = append(credentials, privatePartsOf(r.URL)...)
	r.inErrors, r.inResults = hider(slices.Concat(all, credentials), shortestInErrors), hider(credentials, shortestInResults)
	if err == nil && from.URL != "" {
		err = checkAddress(r.URL)
	}
	return r, err
}

// plainAddress is one with no password or query, as in JIRA_URL.
var plainAddress = regexp.MustCompile(`^https?://[^@?]*$`)

func hider(values []string, shortest int) *strings.Replacer {
	return secrets.Hider(slices.DeleteFunc(slices.Clone(values), func(value string) bool { return len(value) < shortest })...)
}
