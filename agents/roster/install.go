package roster

import (
	"cmp"
	"context"
	"log/slog"

	"golang.org/x/mod/semver"

	"omacrew/agents"
	"omacrew/resources/i18n"
)

// InstallAgent installs an Agent, or its adapter, into Omacrew's own folder. Its [Info] shows the progress.
func (r *Roster) InstallAgent(ctx context.Context, id string) error {
	m, err := r.Member(id)
	if err != nil {
		return err
	}
	installer, ok := m.Agent.(agents.Installer)
	if !ok {
		return i18n.Errorf("Omacrew cannot install %s.", m.Name())
	}
	installing, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var underWay bool
	r.change(func() {
		underWay = m.cancelInstall != nil
		if !underWay {
			m.cancelInstall = cancel
		}
	})
	if underWay {
		return i18n.Errorf("%s is being installed already.", m.Name())
	}
	defer r.change(func() { m.cancelInstall, m.installed = nil, 0 })
	progress := func(done float64) { r.change(func() { m.installed = done }) }
	if err := installer.Install(installing, progress); err != nil {
		return cmp.Or(context.Cause(installing), err)
	}
	m.setUpChanged(ctx)
	return nil
}

// CancelledError is how an installation ends after [Roster.CancelInstall].
type CancelledError struct{}

func (CancelledError) Error() string { return i18n.T("The installation was cancelled.") }

// CancelInstall stops an installation or an update, wherever it was begun. An earlier copy of the Agent stays in use.
func (r *Roster) CancelInstall(id string) error {
	m, err := r.Member(id)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.cancelInstall == nil {
		return i18n.Errorf("%s is not being installed.", m.Name())
	}
	m.cancelInstall(CancelledError{})
	return nil
}

// UpdateAgent brings Omacrew's own copy of an Agent up to the version that this release pins, and does nothing if it
// is as new already. Running Turns end on the earlier copy, which also stays in use if the update fails.
func (r *Roster) UpdateAgent(ctx context.Context, id string) error {
	m, err := r.Member(id)
	if err != nil {
		return err
	}
	info := m.Info()
	if info.Update != "" {
		return r.InstallAgent(ctx, id)
	}
	var installed string
	if updater, ok := m.Agent.(agents.Updater); ok {
		installed, _ = updater.Versions(info.Status)
	}
	if installed == "" {
		return i18n.Errorf("Omacrew did not install %s, so it cannot update it.", m.Name())
	}
	return nil
}

// updateOf returns the version that [Roster.UpdateAgent] would install, or "". It runs no probe, so it is right as soon
// as a new release of Omacrew has started.
func updateOf(updater agents.Updater, probed agents.Status) string {
	installed, pinned := updater.Versions(probed)
	if !semver.IsValid("v"+installed) || semver.Compare("v"+installed, "v"+pinned) >= 0 {
		return ""
	}
	return pinned
}

// removeReplacedCopies is for the start of the app, when no process can be running on them.
func (r *Roster) removeReplacedCopies() {
	for _, m := range r.Members() {
		updater, ok := m.Agent.(agents.Updater)
		if !ok {
			continue
		}
		if err := updater.RemoveReplaced(); err != nil {
			slog.Warn("could not remove an earlier copy of an Agent", "agent", m.ID(), "error", err)
		}
	}
}
