// Package sandbox runs programs in bubblewrap, where they see the system and only what else they have been given.
//
// A sandboxed program can plant links wherever it may write, and we work with the person's rights. So no path is ever
// trusted twice: links are resolved once, and what they led to is then opened in a way that follows none.
package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// Box describes a sandbox. Each program that starts in it gets namespaces of its own with the same files.
//
// A nil Box is no sandbox, for the methods that say so. A Box is safe for concurrent use once it is no longer changed.
type Box struct {
	// Env is the environment that its programs are to start from.
	Env []string

	limits Limits
	mounts []mount
}

// Limits is what no Box may go beyond, whatever it is asked to show.
type Limits struct {
	// Private are folders that are never shown whole, such as the person's home. They have no links in their paths.
	Private []string
	// Planted, if set, reports whether a sandboxed program could have made the link at a path. Such a link is not
	// followed.
	Planted func(link string) bool
}

// systemFolders are read-only in every Box, if they exist. Those at the top may be links into /usr.
var systemFolders = []string{
	"/usr", "/etc", "/opt", "/sys", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store",
	"/var/cache/fontconfig", "/var/lib/dpkg", "/var/lib/pacman",
	// These are often links into /run.
	"/etc/resolv.conf", "/etc/localtime",
}

// New returns a Box that has the system, and an empty /tmp.
func New(limits Limits) *Box {
	b := &Box{limits: limits}
	for _, path := range systemFolders {
		if target, err := b.Place(path); err == nil && exists(target) {
			b.add(mount{kind: shown, at: target, from: target})
		}
	}
	for _, private := range limits.Private {
		if b.Reads(private) {
			b.Hide(private)
		}
	}
	// Its owner is unknown in the sandbox, and ssh refuses to start with such a file.
	if sshConfig := "/etc/ssh/ssh_config.d"; exists(sshConfig) {
		b.Scratch(sshConfig)
	}
	b.Scratch("/tmp")
	b.Scratch("/var/tmp")
	return b
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Within reports whether a clean path is a folder or lies below it.
func Within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

// Clone returns a Box that can be changed by itself. That of nil is nil.
func (b *Box) Clone() *Box {
	if b == nil {
		return nil
	}
	return &Box{Env: slices.Clone(b.Env), limits: b.limits, mounts: slices.Clone(b.mounts)}
}

// Enclose returns a Spec that runs in the Box, which may be nil. Its environment stays as it is.
func (b *Box) Enclose(spec process.Spec) process.Spec {
	if b != nil {
		spec.Sandbox = b
	}
	return spec
}

// add replaces whatever is at the same place, unless it would only show that again.
func (b *Box) add(m mount) {
	if above, found := b.mountAbove(m.at); found && m.isIn(above) {
		return
	}
	b.mounts = slices.DeleteFunc(
		b.mounts,
		func(other mount) bool { return other.at == m.at || other.isIn(m) && !b.parted(other, m) },
	)
	b.mounts = append(b.mounts, m)
}

// parted reports whether a third mount lies between one and another above it.
func (b *Box) parted(inner, outer mount) bool {
	between, found := b.mountAbove(filepath.Dir(inner.at))
	return found && between.at != outer.at && Within(between.at, outer.at)
}

// Place returns where a path of the Host really is, and gives the Box the links that lead there. The path need not
// exist.
func (b *Box) Place(path string) (string, error) {
	target, links, err := b.limits.resolve(path)
	if err != nil {
		return "", err
	}
	for _, link := range links {
		b.Link(link.at, link.target)
	}
	return target, nil
}

// Show adds a file or a folder of the Host at its own path, for reading. One that is missing or off limits is left out.
func (b *Box) Show(path string) {
	target, _, err := b.limits.resolve(path)
	if err != nil || !filepath.IsAbs(path) || !exists(target) || b.limits.holdsPrivate(target) {
		return
	}
	if _, err := b.Place(path); err == nil {
		b.add(mount{kind: shown, at: target, from: target})
	}
}

// Give adds a folder of the Host at its own path, for writing too. It returns where that really is.
func (b *Box) Give(folder string) (string, error) {
	target, err := b.Place(folder)
	if err != nil {
		return "", err
	}
	if b.limits.holdsPrivate(target) {
		return "", i18n.Errorf("%s holds too much to be given to a sandbox.", folder)
	}
	b.add(mount{kind: given, at: target, from: target, writable: true})
	return target, nil
}

// Protect makes something in a folder from [Box.Give] read-only, and keeps the folders between from being moved away.
// It does nothing to a path that is missing, since that would leave an empty file behind, or that has a link in it.
func (b *Box) Protect(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil && target == path {
		b.add(mount{kind: bound, at: path, from: path, pinned: true})
	}
}

// ProtectAs protects, in the folders from [Box.Give], whatever another Box protects. That may be nil.
func (b *Box) ProtectAs(other *Box) {
	if other == nil {
		return
	}
	for _, m := range other.mounts {
		if m.pinned && m.from == m.at && b.Writes(m.at) {
			b.add(m)
		}
	}
}

// Bind adds something of the Host at another path. There must be no link on the way to either.
func (b *Box) Bind(from, at string, writable bool) {
	b.add(mount{kind: bound, at: at, from: from, writable: writable})
}

// Cover puts a file or a folder of the Host over one in a bound folder, for reading only and for good. It reports
// false, and does nothing, if that is missing or off limits.
func (b *Box) Cover(from, at string) bool {
	target, _, err := b.limits.resolve(from)
	if err != nil || !exists(target) || b.limits.holdsPrivate(target) {
		return false
	}
	if b.Writes(target) { // as when it is a link into the person's dotfiles, and the Box has those
		b.Protect(target)
	}
	b.add(mount{kind: bound, at: at, from: target, pinned: true})
	return true
}

// File adds a file with that content. If its mode allows writing, each program changes a copy of its own.
func (b *Box) File(at string, content []byte, mode fs.FileMode) {
	writable := mode&0o200 != 0
	b.add(mount{kind: data, at: at, content: content, mode: mode, writable: writable, pinned: !writable})
}

// Hide adds a folder that is empty and stays so.
func (b *Box) Hide(at string) { b.add(mount{kind: empty, at: at, pinned: true}) }

// Scratch adds a folder that is empty for each program.
func (b *Box) Scratch(at string) { b.add(mount{kind: empty, at: at, writable: true}) }

// Link adds a symbolic link.
func (b *Box) Link(at, target string) { b.add(mount{kind: link, at: at, from: target}) }

func (l Limits) holdsPrivate(path string) bool {
	return slices.ContainsFunc(l.Private, func(private string) bool { return Within(private, path) })
}
