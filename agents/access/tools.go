package access

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"omacrew/agents/driver/program"
	"omacrew/computer/sandbox"
	"omacrew/resources/xdg"
)

// This file gives a sandbox the person's installed tools, and the variables that hold no secret.

// plainVariables are those that every sandbox gets. A final * stands for any ending.
var plainVariables = []string{
	"HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "LC_*", "TZ", "TERM", "NO_COLOR",
	"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_DIRS",
	// The way to the network.
	"http_proxy", "https_proxy", "all_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
	"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "NODE_USE_*", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO",
	// The person's name for git, and how they build.
	"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "EMAIL",
	"GOPROXY", "GOPRIVATE", "GONOSUMDB", "GONOPROXY", "GOSUMDB", "GOFLAGS", "GOTOOLCHAIN", "RUSTUP_TOOLCHAIN",
	"npm_config_registry", "NPM_CONFIG_REGISTRY", "PIP_INDEX_URL", "CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS",
	"MAKEFLAGS", "PKG_CONFIG_PATH", "DO_NOT_TRACK",
}

// folderVariables each name a folder of tools or certificates, which is shown.
var folderVariables = []string{
	"SSL_CERT_DIR", "GOROOT", "JAVA_HOME", "DOTNET_ROOT", "ANDROID_HOME", "RUSTUP_HOME", "MISE_DATA_DIR", "PYENV_ROOT",
	"NVM_DIR", "ASDF_DATA_DIR", "OMARCHY_PATH",
}

// Version managers keep their tools in these, below the home and below XDG_DATA_HOME.
var (
	toolsInHome = []string{
		".rustup", ".pyenv", ".rbenv", ".asdf", ".nvm", ".volta", ".sdkman", ".bun/install/global", ".tool-versions",
	}
	toolsInData = []string{"mise/installs", "mise/plugins", "uv/python", "uv/tools", "pipx/venvs", "fonts"}
)

func addTools(box *sandbox.Box, env []string) {
	base := xdg.Resolve(env, program.InHome(env, ""))
	for _, name := range toolsInHome {
		box.Show(program.InHome(env, name))
	}
	for _, name := range toolsInData {
		box.Show(filepath.Join(base.Data, name))
	}
	for _, name := range folderVariables {
		box.Show(program.Variable(env, name))
	}
	box.ShowPrograms(program.Variable(env, "PATH"))
	addVariables(box, env, slices.Concat(plainVariables, folderVariables))
	addRegistries(box, env, base.Config)
	addOwnPrograms(box, env)
	addMiseSettings(
		box,
		cmp.Or(program.Variable(env, "MISE_GLOBAL_CONFIG_FILE"), filepath.Join(base.Config, "mise", "config.toml")),
	)
}

// addOwnPrograms gives installers a place in the Bot's home, since the person's places are read-only.
func addOwnPrograms(box *sandbox.Box, env []string) {
	own := program.InHome(env, ".installed")
	bin := filepath.Join(own, "bin")
	box.Env = append(box.Env, "PATH="+program.Variable(env, "PATH")+":"+bin, "GOBIN="+bin, "CARGO_INSTALL_ROOT="+own,
		"UV_TOOL_BIN_DIR="+bin, "UV_TOOL_DIR="+own+"/uv", "PIPX_BIN_DIR="+bin, "PIPX_HOME="+own+"/pipx")
}

// addVariables passes on the person's variables of those names, and shows any file that one of them names.
func addVariables(box *sandbox.Box, env, patterns []string) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		matches := func(pattern string) bool {
			matched, _ := filepath.Match(pattern, name) // one that is no pattern matches nothing
			return matched
		}
		if !slices.ContainsFunc(patterns, matches) {
			continue
		}
		box.Env = append(box.Env, variable)
		if info, err := os.Stat(value); err == nil && info.Mode().IsRegular() {
			box.ShowProgram(value)
		}
	}
}

// addMiseSettings passes on which tools the person has chosen, without the variables that the same file may set.
func addMiseSettings(box *sandbox.Box, path string) {
	var settings map[string]any
	if _, err := toml.Decode(sandbox.ReadStart(path), &settings); err != nil || len(settings) == 0 {
		return
	}
	maps.DeleteFunc(settings, func(table string, _ any) bool {
		return !slices.Contains([]string{"tools", "settings", "alias", "tool_alias", "plugins"}, table)
	})
	if kept, err := toml.Marshal(settings); err == nil {
		box.File(miseSettings, kept, 0o400)
		box.Env = append(box.Env, "MISE_GLOBAL_CONFIG_FILE="+miseSettings)
	}
}

// ourFiles is where a sandbox has the files that we write for it.
const (
	ourFiles     = "/run/omacrew"
	miseSettings = ourFiles + "/mise.toml"
)
