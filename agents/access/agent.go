package access

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/computer/sandbox"
	"omacrew/resources/folder"
	"omacrew/store"
)

// This file gives an Agent its folders. Each is one of ours, with the person's settings laid over it.

// agentFolders is where one Bot keeps the state of one Agent.
type agentFolders struct {
	// own has the Bot's own state, and sessions its Native Sessions, which are worth a backup.
	own, sessions string
}

func (b *Boxes) foldersOf(lead string, agent agents.Agent) agentFolders {
	name := url.PathEscape(agent.ID())
	return agentFolders{
		own:      b.inData(store.HomesName, lead, "agents", name),
		sessions: b.inData(store.SessionsName, lead, name),
	}
}

func (b *Boxes) addAgent(box *sandbox.Box, env []string, agent agents.Agent, lead, signInName string) error {
	needs, ours := agent.Footprint(env), b.foldersOf(lead, agent)
	addVariables(box, env, slices.Concat(needs.Variables, variablesNamedIn(needs)))
	for _, path := range needs.Shown {
		box.Show(path)
		box.ShowLinked(path)
	}
	signIn, isSignedIn := b.SignIns.Find(agent.ID(), signInName)
	isSignedIn = isSignedIn && needs.SignIn != nil
	for i, state := range needs.Folders {
		base, isShared := filepath.Join(ours.own, fmt.Sprint("folder-", i)), i == 0 && isSignedIn
		if isShared {
			base = signIn
		}
		at, err := addStateFolder(box, state, base, ours, isShared)
		if err != nil {
			return err
		}
		if i == 0 && !isSignedIn && needs.SignIn != nil && needs.SignIn.Keys != nil {
			box.File(filepath.Join(at, needs.SignIn.Files[0]), needs.SignIn.Keys, 0o600)
		}
	}
	for path, content := range needs.Copies {
		dir, err := box.Place(filepath.Dir(path))
		if err != nil {
			return err
		}
		box.File(filepath.Join(dir, filepath.Base(path)), content, 0o600)
	}
	box.Env = append(box.Env, needs.Env...)
	if isSignedIn {
		box.Env = append(box.Env, needs.SignIn.Env...)
	}
	return nil
}

// addStateFolder puts base in the place of an Agent's folder, and returns where that is.
func addStateFolder(
	box *sandbox.Box,
	state agents.StateFolder,
	base string,
	ours agentFolders,
	isShared bool,
) (string, error) {
	at, err := box.Place(state.Path)
	if err != nil {
		return "", err
	}
	base, err = ownFolder(base)
	if err != nil {
		return "", err
	}
	box.Bind(base, at, true)
	for _, name := range slices.Concat(state.Settings, scriptsNamedIn(state)) {
		theirs, inside := filepath.Join(state.Path, name), filepath.Join(at, name)
		blank, hasBlank := state.Blanks[name]
		switch {
		case box.Cover(theirs, inside):
			box.ShowLinked(theirs)
		case strings.HasSuffix(name, "/"):
			box.Hide(inside)
		case hasBlank:
			box.File(inside, []byte(blank), 0o400)
		default: // an empty one would count, so one that a Bot has written lasts no longer than its process
			if err := folder.Remove(filepath.Join(base, name)); err != nil {
				return "", err
			}
		}
	}
	if err := bindEach(box, ours.sessions, at, state.Sessions); err != nil || !isShared {
		return at, err
	}
	return at, bindEach(box, filepath.Join(ours.own, "private"), at, state.Private)
}

// bindEach creates the files and folders of those names in one folder, and puts each in its place in another.
func bindEach(box *sandbox.Box, from, at string, names []string) error {
	for _, name := range names {
		dir, file := filepath.Split(name)
		source, err := ownFolder(filepath.Join(from, dir))
		if err != nil {
			return err
		}
		source = filepath.Join(source, file)
		if file != "" {
			created, err := os.OpenFile(source, os.O_CREATE, 0o600)
			if err != nil {
				return err
			}
			created.Close()
		}
		box.Bind(source, filepath.Join(at, name), true)
	}
	return nil
}

// variableInSettings matches the ways in which Agents' settings say that a value, such as a key, is in a variable.
var variableInSettings = regexp.MustCompile(
	`(?:\$\{|"\$|\{env:|(?i:env_?key|apiKey|env_var)"?\s*[:=]\s*")([A-Z][A-Z0-9_]*)`,
)

func variablesNamedIn(needs agents.Footprint) (names []string) {
	var settings string
	for _, state := range needs.Folders {
		settings += settingsText(state)
	}
	for _, folder := range needs.Shown {
		settings += sandbox.ReadStart(filepath.Join(folder, "config.json"))
	}
	for _, match := range variableInSettings.FindAllStringSubmatch(settings, -1) {
		names = append(names, match[1])
	}
	return names
}

// scriptsNamedIn lists what else in an Agent's folder counts as settings, because those name a script in it, as a hook.
func scriptsNamedIn(state agents.StateFolder) (names []string) {
	script := regexp.MustCompile(
		`/` + regexp.QuoteMeta(
			filepath.Base(state.Path),
		) + `/(\w[\w.-]*/)?(?:[\w.-]+/)*([\w-]+\.(?:sh|py|[cm]?js|ts|rb))\b`,
	)
	known := slices.Concat(state.Settings, state.Sessions, state.Private)
	for _, match := range script.FindAllStringSubmatch(settingsText(state), -1) {
		if name := cmp.Or(match[1], match[2]); !slices.Contains(known, name) {
			names = append(names, name)
		}
	}
	return names
}

func settingsText(state agents.StateFolder) (text string) {
	for _, name := range state.Settings {
		if extension := filepath.Ext(name); strings.HasPrefix(extension, ".json") || extension == ".toml" {
			text += sandbox.ReadStart(filepath.Join(state.Path, name))
		}
	}
	return text
}
