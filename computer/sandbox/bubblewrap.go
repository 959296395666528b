package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// Package is what brings in bubblewrap, on Arch and on Debian.
const Package = "bubblewrap"

const program = "bwrap"

// isolation leaves out three options on purpose. With --disable-userns, Codex and Chromium could not make their own
// sandboxes. --new-session would take Chromium out of the process group by which we know its windows; the supervisor
// has left the terminal already. And --die-with-parent would kill what a program has started before the supervisor has
// asked that to end, which is when Claude Code saves its cost.
var isolation = []string{
	"--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-cgroup-try", "--cap-drop", "ALL",
	"--proc", "/proc", "--dev", "/dev",
}

// Wrap implements [process.Sandbox].
func (b *Box) Wrap(spec process.Spec) (wrapped process.Spec, closeFiles func(), err error) {
	bubblewrap, err := exec.LookPath(program)
	if err != nil {
		return spec, nil, errNotInstalled()
	}
	if !b.hasProgram(spec) {
		return spec, nil, &exec.Error{Name: spec.Args[0], Err: exec.ErrNotFound}
	}
	line := &commandLine{args: append([]string{bubblewrap}, isolation...), files: slices.Clone(spec.Files)}
	closeFiles = func() {
		for _, file := range line.files[len(spec.Files):] {
			file.Close()
		}
	}
	if err := b.addMounts(line); err != nil {
		closeFiles()
		return spec, nil, i18n.Errorf("The sandbox could not be set up: %w", err)
	}
	line.add("--chdir", cmp.Or(spec.Dir, "/"), "--")
	line.add(spec.Args...)
	wrapped = spec
	wrapped.Args, wrapped.Files, wrapped.Dir = line.args, line.files, "/"
	return wrapped, closeFiles, nil
}

// hasProgram is needed because bubblewrap's failure to find one looks like any program's failure.
func (b *Box) hasProgram(spec process.Spec) bool {
	name, dirs := spec.Args[0], []string{spec.Dir}
	for _, variable := range spec.Env {
		if path, isPath := strings.CutPrefix(variable, "PATH="); isPath && !strings.Contains(name, "/") {
			dirs = filepath.SplitList(path)
		}
	}
	if filepath.IsAbs(name) {
		dirs = []string{"/"}
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		info, err := b.Stat(filepath.Join(dir, name))
		return err == nil && !info.IsDir()
	})
}

// commandLine is bubblewrap's, with the files that it names by number.
type commandLine struct {
	args  []string
	files []*os.File
}

func (l *commandLine) add(args ...string) { l.args = append(l.args, args...) }

// pass returns the number that a file will have.
func (l *commandLine) pass(file *os.File) string {
	l.files = append(l.files, file)
	return strconv.Itoa(2 + len(l.files))
}

func (l *commandLine) passContent(content []byte) (string, error) {
	fd, err := unix.MemfdCreate("sandbox", unix.MFD_CLOEXEC)
	if err != nil {
		return "", os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(fd), "sandbox")
	number := l.pass(file)
	if _, err := file.Write(content); err != nil {
		return "", err
	}
	_, err = file.Seek(0, io.SeekStart)
	return number, err
}

func (b *Box) addMounts(line *commandLine) error {
	filter, err := line.passContent(keyringFilter())
	if err != nil {
		return err
	}
	line.add("--seccomp", filter)
	// Whatever is written outside the mounts would be lost without a word.
	sealed := []string{"/"}
	for _, m := range b.ordered() {
		err := b.addMount(line, m)
		if m.kind == shown && errors.Is(err, fs.ErrNotExist) { // it has gone since
			continue
		}
		if err != nil {
			return err
		}
		if m.kind == empty && !m.writable {
			sealed = append(sealed, m.at)
		}
	}
	for _, path := range sealed {
		line.add("--remount-ro", path)
	}
	return nil
}

func (b *Box) addMount(line *commandLine, m mount) error {
	own, needsPlace := b.ownFolderAbove(m)
	if needsPlace {
		if err := makePlace(own, m, isFolder(m, own)); err != nil {
			return err
		}
	}
	prefix := "--ro-"
	if m.writable {
		prefix = "--"
	}
	switch m.kind {
	case shown, given, bound:
		source, err := openExactly(m.from, unix.O_PATH)
		if err != nil {
			return err
		}
		line.add(prefix+"bind-fd", line.pass(source), m.at)
	case data:
		number, err := line.passContent(m.content)
		if err != nil {
			return err
		}
		option := prefix + "bind-data"
		if _, isInMount := b.mountAbove(filepath.Dir(m.at)); !isInMount && !m.writable {
			option = "--file" // which is quicker than a mount, and is sealed with the root
		}
		line.add("--perms", fmt.Sprintf("%04o", m.mode), option, number, m.at)
	case empty:
		line.add("--tmpfs", m.at)
	case link:
		if !needsPlace {
			line.add("--symlink", m.from, m.at)
		}
	}
	return nil
}

// isFolder also holds for a mount that only pins a folder of the sandbox's own, which may have yet to be made.
func isFolder(m, own mount) bool {
	if !m.isOfHost() {
		return m.kind == empty
	}
	info, err := os.Lstat(m.from)
	return m.from == own.onHost(m.at) || err == nil && info.IsDir()
}

// UnavailableError says that this computer cannot make sandboxes.
type UnavailableError struct {
	// Summary is one translated sentence, and Details what bubblewrap said.
	Summary, Details string
}

func (e *UnavailableError) Error() string { return e.Summary }

func errNotInstalled() error {
	return &UnavailableError{Summary: i18n.Sprintf("The sandbox needs the package “%s”.", Package)}
}

// works means that a check has passed. A failure is not kept, since the person may mend its cause at any time.
var works atomic.Bool

// Check returns an [*UnavailableError] unless a program can run in a sandbox.
func Check() error {
	if works.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, err := process.Run(ctx, New(Limits{}).Enclose(process.Spec{Args: []string{"/bin/sh", "-c", ":"}}))
	if err == nil {
		works.Store(true)
		return nil
	}
	if unavailable, ok := errors.AsType[*UnavailableError](err); ok {
		return unavailable
	}
	return &UnavailableError{
		Summary: i18n.T("This computer does not let Omacrew make a sandbox, which takes user namespaces."),
		Details: err.Error(),
	}
}

// Weakness says for the person what a sandbox on this computer cannot keep out. It is empty if there is nothing, and
// never waits.
func Weakness() string {
	if process.CutsAbstractSockets() {
		return ""
	}
	return i18n.T("This kernel cannot keep a sandbox from abstract sockets, through which a Bot could watch and work " +
		"your X11 apps. That takes Linux 6.12 with Landlock.")
}
