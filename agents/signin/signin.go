// Package signin keeps the Sign-ins of Agents, which are used only inside sandboxes.
//
// The person's own token cannot be lent: an Agent replaces it as it refreshes, and two copies sign each other out.
package signin

import (
	"bytes"
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"omacrew/resources/folder"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
)

// Default is the name of the Sign-in that a Bot has unless it is given another.
const Default = "default"

var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pN ._@+-]*$`)

// Name tidies one as it was typed. An empty one is [Default].
func Name(typed string) (string, error) {
	name := cmp.Or(strings.ToLower(plain.OneLine(typed)), Default)
	if !plainName.MatchString(name) || len([]rune(name)) > 60 {
		return "", i18n.Errorf("The name of a Sign-in has up to 60 letters, digits, spaces, dots and dashes.")
	}
	return name, nil
}

// Folders has a folder for each Sign-in. Its methods take an Agent's id and a tidy name, and wait for the disk.
type Folders struct{ Dir string }

func (f Folders) path(agent, name string) string {
	return filepath.Join(f.Dir, url.PathEscape(agent), name)
}

// Names lists an Agent's Sign-ins.
func (f Folders) Names(agent string) (names []string) {
	entries, _ := os.ReadDir(f.path(agent, "")) // there is no folder before the first
	for _, entry := range entries {
		if plainName.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Find returns the folder that stands for the Agent's own in a sandbox. An empty name is [Default].
func (f Folders) Find(agent, name string) (path string, found bool) {
	path = f.path(agent, cmp.Or(name, Default))
	_, err := os.Stat(path)
	return path, err == nil
}

// Pending is the folder in which the Agent signs in.
func (f Folders) Pending(agent, name string) string { return f.path(agent, ".pending-"+name) }

// Begin empties the [Folders.Pending] one. The Agent signs in outside the sandbox, so it must not be given the folder
// of the Sign-in itself, where a Bot could have left something for it to run. Keys, unless nil, go into a file there, so
// that the Sign-in has those too.
func (f Folders) Begin(agent, name, file string, keys []byte) error {
	if err := errors.Join(
		folder.Remove(f.Pending(agent, name)),
		os.MkdirAll(filepath.Dir(file), 0o700),
	); err != nil ||
		keys == nil {
		return err
	}
	return os.WriteFile(file, keys, 0o600)
}

// ErrNotSignedIn says that the Agent has stored nothing.
var ErrNotSignedIn = errors.New("not signed in")

// Finish moves the files that the Agent has stored, somewhere below the pending folder, into the Sign-in. The first must
// hold more than the keys that it began with.
func (f Folders) Finish(agent, name, stored string, files []string, keys []byte) (err error) {
	defer func() { err = errors.Join(err, folder.Remove(f.Pending(agent, name))) }()
	first, _ := os.ReadFile(filepath.Join(stored, files[0]))
	if len(strings.Trim(string(first), "{} \r\n")) == 0 || bytes.Equal(first, keys) {
		return ErrNotSignedIn
	}
	path := f.path(agent, name)
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	for _, file := range files {
		if err := folder.Remove(filepath.Join(path, file)); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(stored, file), filepath.Join(path, file)); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return nil
}

// Remove deletes one.
func (f Folders) Remove(agent, name string) error { return folder.Remove(f.path(agent, name)) }
