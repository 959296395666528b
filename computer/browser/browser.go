// Package browser runs Chromium and drives it over the DevTools pipe, which no other program can reach. It knows
// pages and the windows that hold them, and leaves it to the caller whose they are.
package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"omacrew/computer/process"
	"omacrew/computer/sandbox"
	"omacrew/resources/folder"
)

// Program is the command that starts Chromium.
const Program = "chromium"

// closeGrace is how long Chromium gets to save its profile and exit before it is signalled.
const closeGrace = 3 * time.Second

var flags = []string{
	"--remote-debugging-pipe",
	"--ozone-platform=wayland",
	"--disable-gpu",
	// Without a first window, Chromium also outlives its last.
	"--no-startup-window",
	// The private bus has no keyring, and asking for one would raise a dialog.
	"--password-store=basic",
	// Chromium would keep showing the last page, and drop input, until the next has painted some content.
	// A page that was kept for going back would bring a stored password, or a script that waits for one, back with it.
	"--disable-features=PaintHolding,BackForwardCache",
	"--allow-pre-commit-input",
	// The pipe would otherwise set navigator.webdriver, and some sites then refuse the person's sign-in.
	"--disable-blink-features=AutomationControlled",
	// One that a Bot had added would see the pages of other Bots, and what the person types in a takeover.
	"--disable-extensions",
	"--no-first-run",
	"--no-default-browser-check",
	"--allow-browser-signin=false",
	"--disable-search-engine-choice-screen",
	"--hide-crash-restore-bubble",
}

// Config says where Chromium runs.
type Config struct {
	// Profile is the user data folder. Nothing else may be using it.
	Profile string
	Env     []string
	// Dir is the working folder, and where downloads go.
	Dir string
	// Owner and Sandbox are those of its process. A Sandbox must have the Profile and Dir.
	Owner   string
	Sandbox *sandbox.Box
	// OpenFile opens what a page loads from a file:// address. It is called on any goroutine, and may call the Browser.
	OpenFile func(page PageID, path string) (*os.File, error)
	// CallLimit is how long Chromium or a page may take to answer. Zero means 30 s.
	CallLimit time.Duration
}

// Browser is a running Chromium. It is safe for concurrent use.
type Browser struct {
	process *process.Process
	pipe    *pipe
	dir     string
	// uploads holds copies of the files that pages have been given.
	uploads  string
	openFile func(page PageID, path string) (*os.File, error)
	// visited is signalled when cookies may have changed.
	visited chan struct{}

	mu sync.Mutex
	// tabs has each Tab under its own session and under those of its frames.
	tabs map[sessionID]*Tab
}

// Start runs Chromium with no window. The error for a Chromium that fails includes its output.
func Start(ctx context.Context, config Config) (*Browser, error) {
	if err := prepareProfile(config.Profile, config.Dir); err != nil {
		return nil, err
	}
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		theirCommands.Close()
		commands.Close()
		return nil, err
	}
	b := &Browser{
		pipe:     newPipe(commands, replies, cmp.Or(config.CallLimit, defaultCallLimit)),
		dir:      config.Dir,
		uploads:  filepath.Join(config.Profile, uploadsName),
		openFile: config.OpenFile,
		visited:  make(chan struct{}, 1),
		tabs:     map[sessionID]*Tab{},
	}
	b.process, err = process.Start(config.Sandbox.Enclose(process.Spec{
		Args:  append([]string{Program, "--user-data-dir=" + config.Profile}, flags...),
		Env:   config.Env,
		Dir:   config.Dir,
		Owner: config.Owner,
		Load:  process.Service,
		Files: []*os.File{theirCommands, theirReplies},
	}))
	theirCommands.Close()
	theirReplies.Close()
	if err != nil {
		b.pipe.close()
		return nil, err
	}
	go b.pipe.read(b.onEvent)
	go b.keepCookies()
	// Starting takes longer than a call, whatever the limit for those.
	started := b.pipe.sendUntil(
		time.Now().Add(max(b.pipe.limit, defaultCallLimit)), "", "Target.setAutoAttach", attachTo("page", true),
	)
	err = receive(ctx, started, nil)
	if err == nil {
		err = receive(ctx, b.interceptFiles(""), nil)
	}
	if err == nil {
		err = receive(ctx, b.reportDownloads(), nil)
	}
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("%w\n%s", err, b.process.Output())
	}
	return b, nil
}

// Close ends Chromium and waits for that. Call it also after [Browser.Done] has closed.
func (b *Browser) Close() {
	b.pipe.close() // which Chromium takes as a request to quit
	if !b.pipe.hung.Load() {
		select {
		case <-b.process.Done():
		case <-time.After(closeGrace):
		}
	}
	b.process.Stop()
	<-b.pipe.closed
	_ = folder.Remove(b.uploads) // or the next start does
}

// Done closes when Chromium has gone or hung.
func (b *Browser) Done() <-chan struct{} { return b.pipe.closed }

// Owns reports whether pid is this Chromium, which a launcher script may have started as its child.
func (b *Browser) Owns(pid int) bool {
	group, err := unix.Getpgid(pid)
	return err == nil && group == b.process.Pid()
}
