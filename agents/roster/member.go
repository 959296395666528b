package roster

import (
	"context"
	"sync"

	"omacrew/agents"
	"omacrew/resources/i18n"
)

// Member is an Agent's driver, with what the Roster knows about it.
type Member struct {
	agents.Agent
	roster *Roster
	// command is nil for an Agent that is built in.
	command    []string
	askSignIns sync.Once
	hasSignIns bool

	status   agents.Status
	revision int
	// probes are those under way. A change to the set-up cancels them.
	probes map[context.Context]context.CancelFunc
	// cancelInstall is nil unless an installation is under way.
	cancelInstall context.CancelCauseFunc
	installed     float64
}

// Revision counts the changes to how the Agent is set up. A running process does not see them.
func (m *Member) Revision() int {
	m.roster.mu.Lock()
	defer m.roster.mu.Unlock()
	return m.revision
}

// Info describes an Agent as it was last probed, perhaps in an earlier run of the app.
type Info struct {
	ID, Name string
	// Status is the zero value until the first probe has finished.
	agents.Status
	// Probing means that a probe is under way.
	Probing bool
	// Installing means that an installation is under way, which has got as far as Installed, from 0 to 1.
	Installing bool
	Installed  float64
	// Update is the version that [Roster.UpdateAgent] would bring. It is empty unless Omacrew's own copy is older.
	Update string
	// These say whether the Agent can be installed, be given an endpoint, be given a path, and list its Native
	// Sessions.
	Installable, TakesEndpoint, Relocatable, HasHistory bool
	// Endpoint is the one in use, without its key.
	Endpoint       agents.Endpoint
	EndpointHasKey bool
	// Path is the program that the person has named, and Command that of an Agent which they have added.
	Path    string
	Command []string
	// SignIns are the names of ours, and TakesSignIns says whether it can have any.
	SignIns      []string
	TakesSignIns bool
}

// Info describes the Agent without running it.
func (m *Member) Info() Info {
	info := Info{ID: m.ID(), Name: m.Name(), Command: m.command}
	m.roster.mu.Lock()
	info.Status, info.Probing = m.status, len(m.probes) > 0
	info.Installing, info.Installed = m.cancelInstall != nil, m.installed
	m.roster.mu.Unlock()

	info.SignIns = m.roster.config.Boxes.SignIns.Names(m.ID())
	info.TakesSignIns = m.TakesSignIns()
	_, info.Installable = m.Agent.(agents.Installer)
	_, info.HasHistory = m.Agent.(agents.Historian)
	if updater, ok := m.Agent.(agents.Updater); ok {
		info.Update = updateOf(updater, info.Status)
	}
	if program, ok := m.Agent.(agents.Relocatable); ok {
		info.Relocatable, info.Path = true, program.Path()
	}
	if user, ok := m.Agent.(agents.EndpointUser); ok {
		info.TakesEndpoint = true
		info.Endpoint, _ = user.Endpoint() // the probe reports one that cannot be read
		info.EndpointHasKey = info.Endpoint.Key != ""
		info.Endpoint.Key = ""
	}
	return info
}

// Ability is something that an Agent can do, with a stable id and a name for the person.
type Ability struct{ ID, Name string }

// Abilities lists what the Agent was found able to do.
func (i Info) Abilities() []Ability {
	var abilities []Ability
	add := func(able bool, id, name string) {
		if able {
			abilities = append(abilities, Ability{id, name})
		}
	}
	can := i.Capabilities
	add(can.Steering, "steer", i18n.T("Steering"))
	add(can.Pictures, "pictures", i18n.T("Pictures"))
	add(can.Resume, "resume", i18n.T("Resuming"))
	add(can.Compact, "compact", i18n.T("Compacting"))
	add(can.MoreFolders, "folders", i18n.T("Several folders"))
	add(i.HasHistory && i.Program != "", "history", i18n.T("Its own history"))
	return abilities
}
