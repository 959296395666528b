package tripwire

import (
	"path/filepath"
	"slices"
	"strings"
)

// runByTools match the names of files that a shell, an editor or a build runs without being asked for them by name.
var runByTools = []string{
	".envrc",
	"mise.toml",
	".mise.toml",
	"flake.nix",
	"shell.nix",
	".nvim.lua",
	".lazy.lua",
	".exrc",
	"*.desktop",
	"*.service",
	"Makefile",
	"GNUmakefile",
	"makefile",
	"*.mk",
	"[jJ]ustfile",
	"Taskfile.yml",
	"CMakeLists.txt",
	"meson.build",
	"PKGBUILD",
	"package.json",
	".npmrc",
	"build.rs",
	"setup.py",
	"pyproject.toml",
	"conftest.py",
	"Rakefile",
	"Gemfile",
	"*.gradle",
	"*.gradle.kts",
	"Dockerfile",
	"*compose.y*ml",
	".gitlab-ci.yml",
	".gitattributes",
	".gitmodules",
}

var runFrom = slices.Concat(
	AgentSettings,
	[]string{".github/workflows", ".vscode/tasks.json", ".vscode/settings.json", ".cargo/config.toml", ".devcontainer"},
)

// RunsLater reports whether a file at that path in a project is one that the person's tools will run.
func RunsLater(path string) bool {
	isIn := func(place string) bool { return strings.Contains("/"+path+"/", "/"+place+"/") }
	return matchesAny(runByTools, filepath.Base(path)) || isManagers(path) || slices.ContainsFunc(runFrom, isIn)
}
