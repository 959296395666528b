package integration

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"omacrew/computer/delay"
	"omacrew/data"
	"omacrew/resources/i18n"
)

// pluginID is also in the manifests and the widget.
const pluginID = "org.omacrew.status"

const (
	discoveryTimeout  = 30 * time.Second
	discoveryInterval = 200 * time.Millisecond
)

// bar is a plugin for Omarchy 4's shell. The shell's own commands edit its configuration.
type bar struct{ desktop }

// folder ignores XDG_CONFIG_HOME, as Omarchy does.
func (b bar) folder() string { return b.inHome(".config/omarchy/plugins", pluginID) }

// widget bears the mark for both files, since JSON has no comments.
func (b bar) widget() string { return filepath.Join(b.folder(), "Widget.qml") }

func (b bar) manifest() string { return filepath.Join(b.folder(), "manifest.json") }

func (b bar) hasShell() bool { return b.has("omarchy-shell") }

// isCloned reports whether the person has added the plugin from our sources, with “omarchy plugin add”.
func (b bar) isCloned() bool { return exists(filepath.Join(b.folder(), "data/integration/Widget.qml")) }

// isEnabled looks in the shell's configuration, which names a plugin exactly while it is.
func (b bar) isEnabled() bool {
	config, _ := os.ReadFile(b.inHome(".config/omarchy/shell.json")) // without one, no plugin is
	return strings.Contains(string(config), strconv.Quote(pluginID))
}

func (b bar) state() State {
	return State{
		Name:      Bar,
		Summary:   i18n.T("Show what your Bots are doing in Omarchy’s bar"),
		Path:      b.folder(),
		On:        b.owns(b.widget()) || b.isCloned() && b.isEnabled(),
		Available: b.hasShell(),
		Suits:     b.hasShell(),
	}
}

func (b bar) add(ctx context.Context) (string, error) {
	if b.isCloned() {
		return "", b.enable(ctx)
	}
	wasOn := b.owns(b.widget())
	if !wasOn && exists(b.manifest()) {
		return "", inTheWay(b.folder())
	}
	command, err := json.Marshal(b.command(b.Control))
	if err != nil {
		return "", err
	}
	widget := strings.Replace(data.BarWidget, "installed: null", "installed: "+string(command), 1)
	if err := b.put(b.widget(), "// "+b.mark()+"\n"+widget); err != nil {
		return "", err
	}
	err = write(b.manifest(), []byte(data.BarManifest))
	if err == nil && !b.hasShell() {
		advice := i18n.Sprintf(
			"Omarchy 4’s shell is not installed. Once it is, run “%s”.",
			"omarchy plugin enable "+pluginID,
		)
		return advice, nil
	}
	if err == nil {
		err = b.enable(ctx)
	}
	if err != nil && !wasOn {
		err = errors.Join(err, b.removeFiles())
	}
	return "", err
}

func (b bar) enable(ctx context.Context) error {
	err := b.awaitDiscovery(ctx)
	if err == nil {
		_, err = b.host.Output(ctx, "omarchy", "plugin", "enable", pluginID)
	}
	if err != nil {
		return i18n.Errorf("Omarchy’s shell did not take the plugin: %w", err)
	}
	return nil
}

// rescan only asks. The shell scans afterwards, and the call may time out meanwhile.
func (b bar) rescan(ctx context.Context) {
	_, _ = b.host.Output(ctx, "omarchy-shell", "shell", "rescanPlugins")
}

// awaitDiscovery returns once the shell lists the plugin, or at once if it does not run.
func (b bar) awaitDiscovery(ctx context.Context) error {
	b.rescan(ctx)
	for deadline := time.Now().Add(discoveryTimeout); ; {
		listed, err := b.host.Output(ctx, "omarchy-shell", "shell", "listPlugins")
		if err == nil && strings.Contains(listed, strconv.Quote(pluginID)) {
			return nil
		}
		if err != nil && !strings.Contains(err.Error(), "not responding") {
			return err
		}
		if time.Now().After(deadline) {
			return i18n.Errorf("It has not found the plugin in %d seconds.", int(discoveryTimeout.Seconds()))
		}
		if err := delay.For(ctx, discoveryInterval); err != nil {
			return err
		}
	}
}

func (b bar) remove(ctx context.Context) (note string, err error) {
	if b.isCloned() && b.isEnabled() { // the clone is the person's, and stays
		_, err := b.host.Output(ctx, "omarchy", "plugin", "disable", pluginID)
		return "", err
	}
	if !b.owns(b.widget()) {
		return "", nil
	}
	if !b.hasShell() {
		return "", b.removeFiles()
	}
	if _, err := b.host.Output(ctx, "omarchy", "plugin", "disable", pluginID); err != nil {
		note = i18n.Sprintf("Omarchy’s shell did not answer, so its shell.json may still name “%s”.", pluginID)
	}
	err = b.removeFiles()
	b.rescan(ctx)
	return note, err
}

func (b bar) removeFiles() error {
	if err := os.RemoveAll(b.manifest()); err != nil {
		return err
	}
	err := os.Remove(b.widget())
	_ = os.Remove(b.folder()) // it stays if the person keeps something in it
	return err
}
