package pi

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"omacrew/agents"
	"omacrew/agents/driver/program"
)

// Pi only appends to a Native Session's file, so any earlier state is a start of that file. A fork point is the length of
// that start, with a digest of its end to show that the file has not been rewritten.

const (
	digestedBytes = 512
	forkTimeout   = 45 * time.Second
	// maxSessionSize bounds what is read of a file that a Bot can write.
	maxSessionSize = 1 << 30
)

func pointAt(session io.ReaderAt, length int64) (string, error) {
	end := make([]byte, min(length, digestedBytes))
	_, err := session.ReadAt(end, length-int64(len(end)))
	return fmt.Sprintf("%d %.8x", length, sha256.Sum256(end)), err
}

func pointAtEnd(session *os.File) (string, error) {
	info, err := session.Stat()
	if err != nil {
		return "", err
	}
	return pointAt(session, info.Size())
}

// announceForkPoint says nothing if the file cannot be read. A fork then starts from an earlier point.
func (s *session) announceForkPoint() {
	saved := s.savedFile.Load()
	if saved == nil {
		return
	}
	file, err := s.sandbox.Open(*saved)
	if err != nil {
		return
	}
	defer file.Close()
	point, err := pointAtEnd(file)
	if err == nil {
		s.Emit(agents.ForkPoint{Point: point})
	}
}

// Fork implements [agents.Forker]. Pi forks a copy of the file's start. To fork at an entry it would have to open the
// original, and might append to that beside the process that has it.
func (a *Agent) Fork(ctx context.Context, launch agents.Launch, point string) (agents.Forked, error) {
	ctx, cancel := program.WithTimeout(ctx, a.Name(), forkTimeout)
	defer cancel()
	dir, err := program.LaunchDir(a.runtimeDir, "")
	if err != nil {
		return agents.Forked{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the next start of the app clears leftovers
	start := filepath.Join(dir, filepath.Base(launch.NativeSession))
	if err := copyStart(launch, point, start); err != nil {
		return agents.Forked{}, err
	}

	launch.Sandbox = program.Enclosing(launch.Sandbox, "", dir)
	args := append([]string{a.program(), "--fork", start}, a.sessionDirArguments(launch)...)
	answers, err := a.ask(ctx, launch, args, "get_state", "get_session_stats")
	var forked agents.Forked
	for _, answer := range answers {
		if answer.Command == "get_state" {
			forked.NativeSession = answer.Data.SessionFile
		} else {
			forked.Inherited = usage(answer)
		}
	}
	if err == nil && (forked.NativeSession == launch.NativeSession || isLost(launch.Sandbox, forked.NativeSession)) {
		err = errors.New("the fork was not saved")
	}
	return forked, err
}

// copyStart writes the part of a Native Session that lies before a point to a new file.
func copyStart(launch agents.Launch, point, path string) error {
	session, err := launch.Sandbox.Open(launch.NativeSession)
	if err != nil {
		return err
	}
	defer session.Close()
	var length int64
	if _, err := fmt.Sscan(point, &length); err != nil || length <= 0 || length > maxSessionSize {
		return agents.ErrNoForkPoint
	}
	found, err := pointAt(session, length)
	if err != nil || found != point {
		return agents.ErrNoForkPoint
	}
	start, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(start, session, length)
	return errors.Join(err, start.Close())
}
