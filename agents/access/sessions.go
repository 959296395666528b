package access

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"omacrew/agents"
)

// CarrySession copies a Thread's Native Session to where its Bot now keeps them: into the sandbox, or out of it for a
// Bot that has been given full access. The original stays. One that is not found is no error, since the Agent then
// says so itself.
func (b *Boxes) CarrySession(ctx context.Context, s Subject, agent agents.Agent) error {
	lead, err := b.leadOf(s.Bot)
	if err != nil {
		return err
	}
	needs, leaves := agent.Footprint(b.config.Env()), s.Bot.FullAccess
	if needs.SessionFiles != nil {
		index := slices.IndexFunc(needs.Folders, func(state agents.StateFolder) bool { return len(state.Sessions) > 0 })
		from, to := needs.Folders[index].Path, b.foldersOf(lead, agent).sessions
		if leaves {
			from, to = to, from
		}
		return copySession(
			from,
			to,
			func(root *os.Root) []string { return needs.SessionFiles(root.FS(), s.Thread.NativeSession) },
		)
	}
	carrier, canCarry := agent.(agents.SessionCarrier)
	if !canCarry {
		return nil
	}
	s.Bot.FullAccess = false
	box, err := b.ForBot(s, agent)
	if err != nil {
		return err
	}
	if leaves {
		return carrier.CarrySession(ctx, s.Thread.NativeSession, s.Thread.Folder, box, nil)
	}
	return carrier.CarrySession(ctx, s.Thread.NativeSession, s.Thread.Folder, nil, box)
}

// copySession copies plain files from one folder to another, and follows no link out of either.
func copySession(from, to string, list func(*os.Root) []string) error {
	source, err := os.OpenRoot(from)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	target, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer target.Close()
	for _, name := range list(source) {
		if info, statErr := source.Lstat(name); statErr == nil && info.Mode().IsRegular() {
			err = errors.Join(err, copyFile(source, target, name))
		}
	}
	return err
}

func copyFile(source, target *os.Root, name string) error {
	original, err := source.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer original.Close()
	if err := target.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	copied, err := target.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	return errors.Join(err, copied.Close())
}
