package setting

import (
	"slices"
	"syscall"

	"omacrew/resources/i18n"
)

// Setting describes one of the [Values].
type Setting struct {
	// Name is that of its option on the command line, and Help the line about it there.
	Name, Help string
	// Title and Hint label its row in Preferences.
	Title, Hint string
	// Zero is what that row shows in place of a 0 that means something else, such as no limit.
	Zero  string
	Value Value
	// Grants means that a change could give Bots more than they had, so only the person may make one.
	Grants bool
}

// List has the settings of all Groups.
func (v *Values) List() []Setting {
	var list []Setting
	for _, group := range v.Groups() {
		list = append(list, group.Settings...)
	}
	return list
}

// Defaults returns the Values of a new installation.
func Defaults() Values {
	var v Values
	for _, setting := range v.List() {
		setting.Value.reset()
	}
	return v
}

// Check refuses a value that is out of range.
func (v *Values) Check() error {
	for _, setting := range v.List() {
		if err := setting.Value.check(setting.Title); err != nil {
			return err
		}
	}
	return nil
}

// Grants reports whether going from before to after changes a setting that grants.
func Grants(before, after Values) bool {
	earlier := before.List()
	for i, setting := range after.List() {
		if setting.Grants && !setting.Value.equal(earlier[i].Value) {
			return true
		}
	}
	return false
}

// Edit is a change to some of the settings.
type Edit struct {
	// Names says which of the Values count.
	Names  []string `json:"names"`
	Values Values   `json:"values"`
}

// ApplyTo copies the named settings. It changes nothing if one of the names is unknown.
func (e Edit) ApplyTo(v *Values) error {
	from, to := e.Values.List(), v.List()
	var places []int
	for _, name := range e.Names {
		place := slices.IndexFunc(to, func(setting Setting) bool { return setting.Name == name })
		if place < 0 {
			return i18n.Errorf("There is no setting “%s”.", name)
		}
		places = append(places, place)
	}
	for _, place := range places {
		to[place].Value.copyFrom(from[place].Value)
	}
	return nil
}

// UsualMaxAgents is how many Agents can work at once while [Values.MaxAgents] is 0. It gives them a quarter of the
// machine's memory.
func UsualMaxAgents() int {
	const agentSize = 512 << 20 // about what the heaviest Agents take
	return int(min(max(machineMemory()/4/agentSize, 2), 32))
}

// BotMemoryBytes is the most that all Bots' programs may use together.
func (v *Values) BotMemoryBytes() uint64 {
	if v.BotMemoryGB == 0 {
		return machineMemory() / 3 * 2
	}
	return uint64(v.BotMemoryGB) << 30
}

func machineMemory() uint64 {
	var machine syscall.Sysinfo_t
	_ = syscall.Sysinfo(&machine) // it fails only for a bad address
	return machine.Totalram * uint64(machine.Unit)
}
