package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file finds what an installed program needs in order to run, without the rest of the folder that it is in.

// ShowPrograms shows those on a PATH, with what they need.
func (b *Box) ShowPrograms(path string) {
	for _, dir := range filepath.SplitList(path) {
		resolved, err := b.limits.Resolve(dir)
		if err != nil || !filepath.IsAbs(dir) || b.Reads(dir) {
			continue
		}
		for _, part := range installationOf(resolved) {
			b.Show(part)
		}
		b.Show(dir)
		for _, program := range linksIn(dir) {
			if strings.Contains(linkOnHost(program), "/") { // most only give a program beside them another name
				b.ShowProgram(program)
			}
		}
	}
}

// ShowProgram shows one, with what it needs. It does nothing to a nil Box.
func (b *Box) ShowProgram(path string) {
	if b == nil || !filepath.IsAbs(path) || b.Reads(path) {
		return
	}
	resolved, err := b.limits.Resolve(path)
	if err != nil {
		return
	}
	for _, part := range installationOf(filepath.Dir(resolved)) {
		b.Show(part)
	}
	b.Show(path)
}

// ShowLinked shows what the links in a folder lead to, as those that install a Skill or an extension.
func (b *Box) ShowLinked(folder string) {
	resolved, err := b.limits.Resolve(folder)
	if err != nil {
		return
	}
	for _, link := range linksIn(resolved) {
		target := linkOnHost(link)
		if !filepath.IsAbs(target) {
			target = filepath.Join(resolved, target)
		}
		if _, err := b.limits.Resolve(link); err == nil {
			b.Show(target)
		}
	}
}

func linksIn(dir string) (links []string) {
	entries, _ := os.ReadDir(dir) // one that cannot be read has none to offer
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			links = append(links, filepath.Join(dir, entry.Name()))
		}
	}
	return links
}

// sharedPrefixes are folders with a bin and a lib that also hold the person's data.
var sharedPrefixes = []string{".local", ".config"}

// installationOf lists the folders that programs in a folder need, besides themselves.
func installationOf(dir string) []string {
	if top, _, found := strings.Cut(dir+"/", "/node_modules/"); found {
		return []string{top + "/node_modules"}
	}
	prefix := filepath.Dir(dir)
	libraries := []string{filepath.Join(prefix, "lib"), filepath.Join(prefix, "libexec")}
	switch {
	case !slices.Contains([]string{"bin", "sbin"}, filepath.Base(dir)):
		return bundleAt(dir)
	case slices.Contains(sharedPrefixes, filepath.Base(prefix)) || exists(filepath.Join(prefix, ".git")):
		return libraries
	case slices.ContainsFunc(libraries, exists):
		return append(libraries, prefix)
	}
	return nil
}

// bundleAt returns a folder that is one unpacked release, which has its runtime or its libraries beside the program.
func bundleAt(dir string) []string {
	for _, sign := range []string{"node", "lib", "resources"} {
		if exists(filepath.Join(dir, sign)) && !exists(filepath.Join(dir, ".git")) {
			return []string{dir}
		}
	}
	return nil
}
