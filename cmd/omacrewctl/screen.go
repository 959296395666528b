package main

import (
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) screen() *cobra.Command {
	shot := verb("shot BOT FILE", i18n.T("Save a Bot’s Screen as a full-size PNG"), 2, 2, func(args []string) error {
		picture, err := call(client.ShootScreen, client.Target{Bot: args[0]})
		if err == nil {
			err = os.WriteFile(args[1], picture.PNG, 0o600)
		}
		type saved struct {
			File string `json:"file"`
		}
		return show(c, saved{args[1]}, err, nil)
	})
	run := verb("exec BOT -- COMMAND…", i18n.T("Run a command on a Bot’s Screen, and relay its output and exit status"), 2, math.MaxInt, c.execOnScreen)
	return group("screen", i18n.T("Look at and use a Bot’s Screen"), shot, run)
}

func (c *cli) execOnScreen(args []string) error {
	conn, err := connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	var stdout, stderr strings.Builder
	if conn.Stdout, conn.Stderr = c.out, os.Stderr; c.json {
		conn.Stdout, conn.Stderr = &stdout, &stderr
	}
	command := client.Command{Bot: args[0], Args: args[1:]}
	if strings.Contains(command.Args[0], "/") { // the command runs in the Shared Workspace
		if command.Args[0], err = filepath.Abs(command.Args[0]); err != nil {
			return err
		}
	}
	exit, err := client.ExecOnScreen.Call(conn, command)

	type finished struct {
		client.Exit
		Stdout string `json:"stdout"`
		Stderr string `json:"stderr"`
	}
	if err := show(c, finished{exit, stdout.String(), stderr.String()}, err, nil); err != nil || exit.Status == 0 {
		return err
	}
	return failure{status: exit.Status}
}

// openPages is the program in its role as [client.OpenerName].
func openPages(name string, pages []string) error {
	if len(pages) == 0 || strings.HasPrefix(pages[0], "-") {
		return i18n.Errorf("Usage: %s", client.OpenerName+" URL|FILE")
	}
	link, err := exec.LookPath(name)
	if err != nil {
		return err
	}
	for _, page := range pages {
		if _, err := os.Stat(page); err == nil {
			page = (&url.URL{Scheme: "file", Path: absolute(page)}).String()
		}
		if _, err := callAt(filepath.Join(filepath.Dir(link), "..", client.SocketName), client.OpenOnScreen, client.Page{URL: page}); err != nil {
			return err
		}
	}
	return nil
}
