package access

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omacrew/agents/driver/program"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
	"omacrew/resources/xdg"
)

// This file gives git in a sandbox the person's name and habits. Their own files may also hold tokens, so it gets a
// file of ours, in place of the system's.

// keptGitSettings matches those that are passed on.
var keptGitSettings = regexp.MustCompile(
	`^(user|author|committer|init|pull|push|fetch|rebase|rerere|alias|filter\.lfs)\.|` +
		`^(commit|tag)\.gpgsign$|^gpg\.format$|^core\.(autocrlf|eol|excludesfile)$|^merge\.(conflictstyle|ff)$|^diff\.algorithm$`,
)

// gitIdentity is the person's settings for git, as they hold in one folder.
type gitIdentity struct {
	home string
	// kept are in the order in which git has read them. All has the repository's own as well.
	kept [][2]string
	all  map[string]string
}

func (g *gitIdentity) set(key, value string) { g.kept = append(g.kept, [2]string{key, value}) }

// readGitIdentity runs git outside the sandbox, where it only reads settings. The person's may depend on the folder.
func readGitIdentity(env []string, folder string) *gitIdentity {
	g := &gitIdentity{home: program.InHome(env, ""), all: map[string]string{}}
	config := filepath.Join(xdg.Resolve(env, g.home).Config, "git")
	g.set("core.excludesfile", filepath.Join(config, "ignore"))
	// A repository's settings are read-only, and a switch to a remote's branch would end halfway if it had to write one.
	g.set("branch.autosetupmerge", "false")
	g.set("push.default", "current")
	sources := []string{
		filepath.Join(
			g.home,
			".gitconfig",
		),
		filepath.Join(config, "config"),
		program.Variable(env, "GIT_CONFIG_GLOBAL"),
		filepath.Join(folder, ".git"),
	}
	if !slices.ContainsFunc(sources, exists) {
		return g
	}
	if !exists(folder) {
		folder = "/"
	}
	listed := ask(env, folder, "git", "config", "--show-scope", "--null", "--list")
	for pair := range slices.Chunk(strings.Split(listed, "\x00"), 2) {
		if len(pair) < 2 {
			continue
		}
		key, value, hasValue := strings.Cut(pair[1], "\n")
		if !hasValue {
			value = "true"
		}
		g.all[key] = value
		if pair[0] == "global" && keptGitSettings.MatchString(key) && key != "push.autosetupremote" {
			g.set(key, value)
		}
	}
	return g
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// signingAdvice says what to do about commits that are to be signed, or is empty if those need nothing.
func (g *gitIdentity) signingAdvice(hasSSHAgent bool) string {
	signs := slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(g.all["commit.gpgsign"]))
	switch usesSSH := g.all["gpg.format"] == "ssh"; {
	case !signs, usesSSH && hasSSHAgent:
		return ""
	case usesSSH:
		return i18n.T("This repository signs its commits with SSH. " +
			"To let the Bot commit, switch on “Use My SSH Agent” for it (omacrewctl bot edit BOT --ssh-agent).")
	}
	return i18n.T("This repository signs its commits with a key that the sandbox lacks. " +
		"Let the Bot commit with run_outside, or sign with SSH and switch on “Use My SSH Agent” for it (--ssh-agent).")
}

const (
	gitSettings = ourFiles + "/gitconfig"
	// signer stands in for the programs that sign. Git hides what they print, so it writes to git's own error output.
	signer       = ourFiles + "/cannot-sign"
	signerScript = "#!/bin/sh\ncat " + signer + ".txt >> /proc/$PPID/fd/2 || cat " + signer + ".txt >&2\nexit 1\n"
)

func (g *gitIdentity) addTo(box *sandbox.Box, hasSSHAgent bool) {
	for _, setting := range g.kept {
		if setting[0] == "core.excludesfile" {
			box.Show(g.expand(setting[1]))
		}
	}
	if advice := g.signingAdvice(hasSSHAgent); advice != "" {
		box.File(signer, []byte(signerScript), 0o500)
		box.File(signer+".txt", []byte(advice+"\n"), 0o400)
		g.set("gpg.program", signer)
		g.set("gpg.ssh.program", signer)
	} else if key := g.expand(g.all["user.signingkey"]); hasSSHAgent && filepath.IsAbs(key) {
		box.Show(strings.TrimSuffix(key, ".pub") + ".pub") // by which ssh-keygen finds the key in the agent
	}
	box.File(gitSettings, g.file(), 0o400)
	box.Env = append(box.Env, "GIT_CONFIG_SYSTEM="+gitSettings)
}

func (g *gitIdentity) expand(path string) string {
	if below, isInHome := strings.CutPrefix(path, "~/"); isInHome {
		return filepath.Join(g.home, below)
	}
	return path
}

var gitEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func (g *gitIdentity) file() []byte {
	file := []byte("[include]\npath = /etc/gitconfig\n")
	for _, setting := range g.kept {
		dot := strings.LastIndexByte(setting[0], '.')
		section, subsection, hasSubsection := strings.Cut(setting[0][:dot], ".")
		if hasSubsection {
			section += ` "` + gitEscapes.Replace(subsection) + `"`
		}
		file = fmt.Appendf(file, "[%s]\n%s = \"%s\"\n", section, setting[0][dot+1:], gitEscapes.Replace(setting[1]))
	}
	return file
}

// repositoryOf is the folder whose settings hold for a Subject: for a Worker's copy, those of the original.
func (b *Boxes) repositoryOf(s Subject) string {
	if checkout, _ := b.checkoutOf(s.Thread.Folder); checkout.Repository != "" {
		return checkout.Repository
	}
	return s.Thread.Folder
}

// GitAdvice says what the person can do if a Subject could not commit in its folder, or push from it. It is otherwise empty.
func (b *Boxes) GitAdvice(s Subject) string {
	if s.Bot.GitHub && !s.Bot.FullAccess && gitHubToken(b.config.Env()) == "" {
		return i18n.T("The Bot is to have your GitHub login, but you have none. Run “gh auth login”.")
	}
	top := b.repositoryOf(s)
	for !exists(filepath.Join(top, ".git")) && top != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	switch {
	case s.Bot.FullAccess || b.CheckFolder(s.Bot, top) != nil: // which also holds where there is no repository
		return ""
	case top != b.repositoryOf(s) && !withinAny(top, append(s.Folders(), b.workspace())...):
		return i18n.Sprintf(
			"The Bot cannot use git here, since the repository begins above its folder. To allow that, share %s with it.",
			top,
		)
	}
	return readGitIdentity(b.config.Env(), top).signingAdvice(s.Bot.SSHAgent)
}
