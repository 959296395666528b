package client

import "time"

// The verbs for Skills.
const (
	ListSkills   Verb[None, []Skill]             = "skill.list"
	SearchSkills Verb[SkillQuery, SkillResults]  = "skill.search"
	InstallSkill Verb[SkillSource, Skill]        = "skill.install"
	InspectSkill Verb[SkillSource, SkillDetails] = "skill.inspect"
	ShowSkill    Verb[SkillName, SkillDetails]   = "skill.show"
	EnableSkill  Verb[SkillName, None]           = "skill.enable"
	DisableSkill Verb[SkillName, None]           = "skill.disable"
	RemoveSkill  Verb[SkillName, None]           = "skill.remove"
	// UpdateSkills takes no name for all that are enabled. One that fails has its UpdateError set.
	UpdateSkills Verb[SkillName, []SkillUpdate] = "skill.update"
)

// SkillName names a Skill, in any case.
type SkillName struct {
	Name string `json:"name"`
}

// SkillSource is a skills.sh id, owner/repo, a git URL or an absolute path. Skill chooses among several in it.
type SkillSource struct {
	Source string `json:"source"`
	Skill  string `json:"skill,omitempty"`
}

// Skill is of the kind installed, agent (an Agent's own) or available (only inspected).
type Skill struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Kind        string    `json:"kind"`
	Enabled     bool      `json:"enabled"`
	ByHandOnly  bool      `json:"by_hand_only"`
	Path        string    `json:"path,omitempty"`
	Agents      []string  `json:"agents,omitempty"`
	Source      string    `json:"source,omitempty"`
	Revision    string    `json:"revision,omitempty"`
	Updated     time.Time `json:"updated,omitzero"`
	// Error is why it is broken.
	Error       string `json:"error,omitempty"`
	Warning     string `json:"warning,omitempty"`
	UpdateError string `json:"update_error,omitempty"`
}

// SkillDetails adds the text of SKILL.md and the files.
type SkillDetails struct {
	Skill
	Text  string      `json:"text"`
	Files []SkillFile `json:"files"`
}

// SkillFile is a file of a Skill.
type SkillFile struct {
	Path       string `json:"path"`
	Size       int64  `json:"size"`
	Executable bool   `json:"executable"`
}

// SkillUpdate is a Skill after an update.
type SkillUpdate struct {
	Skill
	Changed bool `json:"changed"`
}

// SkillQuery asks for a page of results, counted from 1.
type SkillQuery struct {
	Query string `json:"query"`
	Page  int    `json:"page"`
}

// SkillResults is one page. Notice says that skills.sh may have more than all the pages hold.
type SkillResults struct {
	Hits   []SkillHit `json:"hits"`
	Pages  int        `json:"pages"`
	Notice string     `json:"notice,omitempty"`
}

// SkillHit is a Skill on skills.sh. Its id is a source.
type SkillHit struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Repository string `json:"repository"`
	Installs   int64  `json:"installs"`
}
