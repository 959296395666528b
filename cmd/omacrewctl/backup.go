package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) backup() *cobra.Command {
	var small bool
	summary := i18n.T("Save all your Bots, their Threads and their files, without secrets")
	command := verb("backup FILE", summary, 1, 1, func(args []string) error {
		stop := showProgress()
		made, err := call(client.Backup, client.BackupFile{File: absolute(args[0]), Small: small})
		stop()
		return show(c, made, err, func(made client.MadeBackup) {
			c.println(i18n.Sprintf("Saved %s. The backup does not hold:", size(made.Size)))
			for _, lack := range made.Lacks {
				c.println("- " + lack)
			}
		})
	})
	command.Flags().BoolVar(
		&small,
		"small",
		false,
		i18n.T("leave out the Shared Workspace, the Workers’ files and replays"),
	)
	return command
}

func (c *cli) restore() *cobra.Command {
	summary := i18n.T("Go back to a backup or a daily copy. What it replaces is kept in the data folder")
	return verb("restore FILE", summary, 1, 1, func(args []string) error {
		restored, err := restore(absolute(args[0]))
		return show(c, restored, err, func(restored client.Restored) {
			c.println(i18n.T("Restored. What was there before is in the data folder’s “backups”."))
			for _, note := range restored.Notes {
				c.println(note)
			}
		})
	})
}

func restore(file string) (client.Restored, error) {
	paths, err := client.Locate()
	if err != nil {
		return client.Restored{}, err
	}
	before, err := callAt(paths.Socket(), client.GetStatus, client.None{})
	if isGone(err) { // as when its database is damaged
		return restoreWithoutApp(file)
	}
	stop := showProgress()
	restored, err := callAt(paths.Socket(), client.Restore, client.BackupFile{File: file})
	stop()
	if err != nil {
		return restored, err
	}
	return restored, client.AwaitRestart(paths, before)
}

func restoreWithoutApp(file string) (restored client.Restored, err error) {
	program, err := client.Sibling("omacrew")
	if err != nil {
		return restored, err
	}
	var complaint bytes.Buffer
	command := exec.Command(program, "--restore="+file)
	command.Stderr = &complaint
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &restored)
		return restored, err
	}
	if said := strings.TrimSpace(strings.TrimPrefix(complaint.String(), "omacrew: ")); said != "" {
		return restored, errors.New(said)
	}
	return restored, err
}

// showProgress says each second how far a backup or a restore has got, until stop is called. On a terminal each line
// replaces the last.
func showProgress() (stop func()) {
	_, notATerminal := unix.IoctlGetTermios(int(os.Stderr.Fd()), unix.TCGETS)
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		paths, err := client.Locate()
		for err == nil {
			select {
			case <-stopping:
				return
			case <-time.After(time.Second):
			}
			progress, _ := callAt(paths.Socket(), client.GetProgress, client.None{}) // the app may still be starting
			line := i18n.Sprintf("%s of %s", size(progress.Done), size(progress.Total))
			if progress.Total > 0 && notATerminal == nil {
				fmt.Fprint(os.Stderr, "\r\x1b[K", line)
			} else if progress.Total > 0 {
				remark(line)
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
		if notATerminal == nil {
			fmt.Fprint(os.Stderr, "\r\x1b[K")
		}
	}
}
