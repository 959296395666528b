package app

import (
	"os"
	"path/filepath"

	"omacrew/agents/control/client"
	"omacrew/agents/driver/program"
	"omacrew/computer/sandbox"
	"omacrew/resources/xdg"
)

// sandboxLinks is where a sandbox has its links to omacrewctl. They find the control socket in the folder above.
const sandboxLinks = "/run/omacrew/" + client.LinkFolder

// botSocket serves only the verbs that a Bot's programs may call.
func (a *App) botSocket() string { return filepath.Join(a.config.Paths.Runtime, "bots.sock") }

// privateFolders are those, besides the home and our data, that no sandbox is given.
func (a *App) privateFolders() []string {
	paths := a.config.Paths
	return []string{paths.State, paths.Runtime, xdg.Resolve(a.config.Env, a.variable("HOME")).Runtime}
}

func (a *App) pluginFiles() string { return filepath.Join(a.config.Paths.State, "plugin-files") }

// furnish gives a sandbox its Screen, and omacrewctl with the way to our tools.
func (a *App) furnish(box *sandbox.Box, bot, thread string) error {
	if err := a.screensConfig().Furnish(box, bot); err != nil {
		return err
	}
	socket, err := filepath.EvalSymlinks(a.botSocket())
	if err != nil && !os.IsNotExist(err) {
		return err
	}
	runtime, placeErr := box.Place(a.config.Paths.Runtime)
	if placeErr != nil {
		return placeErr
	}
	if err == nil { // or else nothing listens yet, and no Turn runs
		box.Bind(socket, filepath.Join(runtime, client.SocketName), false)
		box.Link(filepath.Join(sandboxLinks, "..", client.SocketName), filepath.Join(runtime, client.SocketName))
	}
	box.ShowProgram(a.config.Relay)
	box.Link(filepath.Join(sandboxLinks, client.OpenerName), a.config.Relay)
	for _, name := range a.screensConfig().Installed([]string{client.HyprctlName}) {
		box.Link(filepath.Join(sandboxLinks, name), a.config.Relay) // which says why it cannot work here
	}
	box.Env = append(box.Env,
		"PATH="+sandboxLinks+":"+program.Variable(box.Env, "PATH"),
		"BROWSER="+filepath.Join(sandboxLinks, client.OpenerName),
		client.SocketVariable+"="+a.config.Paths.Socket(),
		client.ThreadVariable+"="+thread,
	)
	return nil
}

// ControlCommand runs omacrewctl for this app, even in a terminal that does not take our environment.
func (a *App) ControlCommand() []string {
	return []string{
		"env",
		"OMACREW_HOME=" + a.ownHome(),
		client.SocketVariable + "=" + a.config.Paths.Socket(),
		a.config.Relay,
	}
}
