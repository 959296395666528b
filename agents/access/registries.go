package access

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omacrew/agents/driver/program"
	"omacrew/computer/sandbox"
)

// This file tells npm, pip and Go in a sandbox where the person's packages come from. Otherwise the name of a private
// package would go to the public registry, where anybody can take it. The person's own files also hold tokens.

var (
	npmRegistry = regexp.MustCompile(`(?m)^[ \t]*(@[^:\s]+:)?registry[ \t]*=.*$`)
	pipRegistry = regexp.MustCompile(`(?m)^((extra[-_])?index[-_]url|trusted[-_]host)[ \t]*[=:].*(\n[ \t]+\S.*)*`)
	goRegistry  = regexp.MustCompile(`(?m)^GO(PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB)=.*$`)
	loginInURL  = regexp.MustCompile(`://[^/\s]*@`)
)

// registriesIn returns the lines of a file that match, without the logins in their addresses.
func registriesIn(path string, setting *regexp.Regexp) []string {
	text := strings.ReplaceAll(sandbox.ReadStart(path), "\r\n", "\n")
	return setting.FindAllString(loginInURL.ReplaceAllString(text, "://"), -1)
}

func addRegistries(box *sandbox.Box, env []string, config string) {
	addFile := func(variable, name, heading string, lines []string) {
		if len(lines) > 0 {
			box.File(filepath.Join(ourFiles, name), []byte(heading+strings.Join(lines, "\n")+"\n"), 0o400)
			box.Env = append(box.Env, variable+"="+filepath.Join(ourFiles, name))
		}
	}
	npm := cmp.Or(program.Variable(env, "NPM_CONFIG_USERCONFIG"), program.InHome(env, ".npmrc"))
	addFile("NPM_CONFIG_GLOBALCONFIG", "npmrc", "", registriesIn(npm, npmRegistry))
	pip := cmp.Or(program.Variable(env, "PIP_CONFIG_FILE"), filepath.Join(config, "pip", "pip.conf"))
	addFile("PIP_CONFIG_FILE", "pip.conf", "[global]\n", registriesIn(pip, pipRegistry))

	// Go has no second file. The person's variables come later, and so win as they do outside.
	box.Env = slices.Concat(registriesIn(filepath.Join(config, "go", "env"), goRegistry), box.Env)
}
