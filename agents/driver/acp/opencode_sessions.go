package acp

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"omacrew/agents/driver/program"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
)

// CarrySession implements [agents.SessionCarrier] for opencode, which keeps all its sessions in one database. It does
// nothing for an Agent whose sessions are files.
func (d *driver) CarrySession(ctx context.Context, nativeSession, folder string, from, to *sandbox.Box) error {
	if !d.exportsSessions {
		return nil
	}
	ctx, cancel := program.WithTimeout(ctx, d.name, probeTimeout)
	defer cancel()
	dir, err := program.LaunchDir(d.config.RuntimeDir, "")
	if err != nil {
		return err
	}
	path, file := d.find(), filepath.Join(dir, "session.json")
	run := func(box *sandbox.Box, args ...string) error {
		// It would end before a pipe had taken a long session, so its output is a file.
		// It also loads the plugins of where it runs, which only the import needs to be the Thread's folder.
		script, where := `"$@" > "$0"`, dir
		if args[0] == "import" {
			script, where = `"$@" "$0"`, folder
		}
		box = program.Enclosing(box, path)
		if box != nil {
			if _, err := box.Give(dir); err != nil {
				return err
			}
		}
		command := append([]string{"/bin/sh", "-c", script, file, path}, args...)
		_, err := process.Run(
			ctx,
			box.Enclose(process.Spec{Args: command, Env: d.config.Search.EnvIn(box), Dir: where}),
		)
		return err
	}
	id, _ := splitNativeSession(nativeSession)
	err = run(from, "export", id)
	if info, statErr := os.Lstat(file); err == nil && (statErr != nil || !info.Mode().IsRegular()) {
		err = errors.New("the export is no plain file")
	}
	if err == nil {
		err = run(to, "import")
	}
	return errors.Join(err, os.RemoveAll(dir))
}
