package crew

import "omacrew/resources/i18n"

// Ability is something that an Agent can do, with a stable id and a name for the person.
type Ability struct{ ID, Name string }

// Abilities lists what the Agent was found able to do.
func (a AgentInfo) Abilities() (abilities []Ability) {
	add := func(able bool, id, name string) {
		if able {
			abilities = append(abilities, Ability{id, name})
		}
	}
	can := a.Capabilities
	add(can.Steering, "steer", i18n.T("Steering"))
	add(can.Pictures, "pictures", i18n.T("Pictures"))
	add(can.Resume, "resume", i18n.T("Resuming"))
	add(can.Compact, "compact", i18n.T("Compacting"))
	add(can.MoreFolders, "folders", i18n.T("Several folders"))
	add(a.HasHistory && a.Program != "", "history", i18n.T("Its own history"))
	return abilities
}
