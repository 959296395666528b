// Package roles has the starting points for a new Bot. They are translated, since the person goes on to edit them.
package roles

import (
	"strings"

	"omacrew/resources/i18n"
)

// Role is a name and Instructions for a Bot, with first Messages to try it on.
type Role struct {
	// ID is the same in every language.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Summary says in a few words what such a Bot does.
	Summary      string `json:"summary"`
	Instructions string `json:"instructions"`
	// Starters are whole Messages, which work in an empty folder and without any account.
	Starters []string `json:"starters"`
}

// Suggested returns the Roles that are offered to someone who has no Bot yet.
func Suggested() []Role { return []Role{coder(), researcher(), morningBrief()} }

// All begins with the [Suggested] ones.
func All() []Role { return append(Suggested(), assistant(), reviewer(), writer()) }

// Find returns the Role with that id or name, in any case.
func Find(idOrName string) (Role, error) {
	typed := strings.TrimSpace(idOrName)
	var ids []string
	for _, role := range All() {
		if strings.EqualFold(typed, role.ID) || strings.EqualFold(typed, role.Name) {
			return role, nil
		}
		ids = append(ids, role.ID)
	}
	return Role{}, i18n.Errorf("There is no role “%s”. The roles are: %s", typed, strings.Join(ids, ", "))
}

// Of returns the Role that a Bot's Instructions began as, also if the person has added to them.
func Of(instructions string) (role Role, found bool) {
	for _, role := range All() {
		if strings.Contains(instructions, role.Instructions) {
			return role, true
		}
	}
	return Role{}, false
}
