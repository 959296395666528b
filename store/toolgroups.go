package store

// ToolGroups is a set of the groups that Omacrew's tools come in. The values are stored.
type ToolGroups int

// The groups.
const (
	ComputerTools ToolGroups = 1 << iota
	BrowserTools
	MailTools
	DelegationTools
	ScheduleTools
	PluginTools
)

// ToolGroupNames has the name of each group, in the order of their values.
var ToolGroupNames = []string{"computer", "browser", "mail", "delegation", "schedules", "plugins"}

// Names lists the groups in a set.
func (g ToolGroups) Names() []string {
	names := []string{}
	for i, name := range ToolGroupNames {
		if g&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
