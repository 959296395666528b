package integration

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"

	"omacrew/computer/host/compositor"
	"omacrew/resources/i18n"
)

// includeNote ends the one line that we add to the person's configuration.
const includeNote = `"omacrewctl integrate remove keys" takes this line away`

// keys is a file of Hyprland's configuration with our shortcuts, and the line in the person's that includes it.
type keys struct{ desktop }

var syntaxes = []syntax{luaSyntax, hyprlangSyntax}

func (k keys) ours(in syntax) string { return k.inConfig("hypr/omacrew" + in.extension) }

func (k keys) theirs(in syntax) string { return k.inConfig("hypr/hyprland" + in.extension) }

// present is the syntax of the files that are there. Hyprland prefers Lua too.
func (k keys) present() syntax {
	if exists(k.theirs(luaSyntax)) {
		return luaSyntax
	}
	return hyprlangSyntax
}

func (k keys) state() State {
	in := k.present()
	config, _ := os.ReadFile(k.theirs(in)) // Omarchy replaces it now and then
	_, _, included := findLine(string(config), includeNote)
	available := k.host.Get("HYPRLAND_INSTANCE_SIGNATURE") != "" && exists(k.theirs(in))
	return State{
		Name:      Keys,
		Summary:   i18n.T("Super+Alt+A shows the window, Super+Alt+Q asks, and more. Keys in use stay yours."),
		Path:      k.ours(in),
		On:        included && k.owns(k.ours(in)),
		Available: available,
		Suits:     available,
	}
}

func (k keys) add(ctx context.Context) (string, error) {
	if !k.state().Available {
		return "", i18n.Errorf(
			"Key bindings take a running Hyprland, with its configuration in %s.",
			k.inConfig("hypr"),
		)
	}
	hyprland := compositor.Hyprland{Session: k.host}
	usesLua, err := hyprland.UsesLua(ctx)
	if err != nil {
		return "", err
	}
	in := hyprlangSyntax
	if usesLua {
		in = luaSyntax
	}
	// The person's latest changes count, and their own mistakes are not ours.
	earlier, err := hyprland.Reload(ctx)
	if err != nil {
		return "", err
	}
	taken, err := k.writeOurs(ctx, in)
	if err != nil {
		return "", err
	}
	err = k.include(in)
	if err == nil {
		err = checkReload(ctx, hyprland, earlier)
	}
	if err != nil {
		_, undoErr := k.remove(context.WithoutCancel(ctx))
		return "", errors.Join(err, undoErr)
	}
	if len(taken) == 0 {
		return "", nil
	}
	return i18n.Sprintf("These keys are in use, and stay as they are: %s", strings.Join(taken, ", ")), nil
}

// writeOurs writes the shortcuts whose keys are free, and returns the other keys.
func (k keys) writeOurs(ctx context.Context, in syntax) (taken []string, err error) {
	bindings, err := compositor.Hyprland{Session: k.host}.Bindings(ctx)
	if err != nil {
		return nil, err
	}
	var free []shortcut
	for _, s := range k.shortcuts() {
		if s.isTakenBy(bindings) {
			taken = append(taken, s.String())
		} else {
			free = append(free, s)
		}
	}
	if strings.ContainsAny(k.Control+k.Home, "\r\n") {
		return nil, i18n.Errorf("A key binding cannot name a path that has a line break.")
	}
	return taken, k.put(k.ours(in), k.shortcutsFile(in, free))
}

func (k keys) include(in syntax) error {
	config, err := os.ReadFile(k.theirs(in))
	if _, _, included := findLine(string(config), includeNote); err != nil || included {
		return err
	}
	path := k.ours(in)
	if below, inHome := strings.CutPrefix(path, k.inHome()+"/"); inHome {
		path = "~/" + below
	}
	line := in.include(path) + " " + in.comment + " " + includeNote
	return write(k.theirs(in), []byte(withLine(string(config), line)))
}

// checkReload fails if Hyprland has more to complain of than it had earlier.
func checkReload(ctx context.Context, hyprland compositor.Hyprland, earlier []string) error {
	complaints, err := hyprland.Reload(ctx)
	complaints = slices.DeleteFunc(complaints, func(line string) bool { return slices.Contains(earlier, line) })
	if len(complaints) > 0 {
		return i18n.Errorf("Hyprland did not take the key bindings, so they were taken out again: %s", complaints[0])
	}
	return err
}

func (k keys) remove(ctx context.Context) (string, error) {
	for _, in := range syntaxes {
		if exists(k.ours(in)) && !k.owns(k.ours(in)) {
			continue
		}
		config, err := os.ReadFile(k.theirs(in))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		without := withoutLine(string(config))
		if without != string(config) {
			if err := write(k.theirs(in), []byte(without)); err != nil {
				return "", err
			}
			_, _ = compositor.Hyprland{Session: k.host}.Reload(ctx) // one that does not run has nothing to forget
		}
		if err := k.drop(k.ours(in)); err != nil {
			return "", err
		}
	}
	return "", nil
}

// yieldKeys gives up the keys that the person, or an upgrade of Omarchy, has bound since ours were added.
func (s *Service) yieldKeys(ctx context.Context) {
	s.changing.Lock()
	defer s.changing.Unlock()
	k := keys{s.desktop()}
	state := k.state()
	if !state.On || !state.Available {
		return
	}
	before, _ := k.read(state.Path)
	_, err := k.writeOurs(ctx, k.present())
	if after, _ := k.read(state.Path); err == nil && after != before {
		_, err = compositor.Hyprland{Session: k.host}.Reload(ctx)
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("could not check the key bindings", "error", err)
	}
}
