package client

// The verbs for Groups. Those for Messages, Threads and Schedules take a Group wherever they take a Bot.
const (
	ListGroups  Verb[None, []Group]    = "group.list"
	CreateGroup Verb[NewGroup, Group]  = "group.create"
	EditGroup   Verb[GroupEdit, Group] = "group.edit"
	DeleteGroup Verb[GroupRef, Group]  = "group.delete"
	AskOpinion  Verb[Opinion, Sent]    = "changes.opinion"
)

// Group describes a Group.
type Group struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Members has the lead first.
	Members []Member `json:"members"`
	// Folder is where its new Threads work.
	Folder       string `json:"folder"`
	Pinned       bool   `json:"pinned"`
	Silent       bool   `json:"silent"`
	HideThinking bool   `json:"hide_thinking"`
	HideTools    bool   `json:"hide_tools"`
}

// Member is a Bot in a Group.
type Member struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// GroupRef is the name or id of a Group.
type GroupRef struct {
	Group string `json:"group"`
}

// NewGroup is a Group to create, whose Members are names or ids.
type NewGroup struct {
	Name    string   `json:"name"`
	Members []string `json:"members"`
	Folder  string   `json:"folder,omitempty"`
}

// GroupEdit changes what is set in it. Lead is added if it is no member yet.
type GroupEdit struct {
	GroupRef
	Name         *string  `json:"name,omitempty"`
	Folder       *string  `json:"folder,omitempty"`
	Add          []string `json:"add,omitempty"`
	Remove       []string `json:"remove,omitempty"`
	Lead         string   `json:"lead,omitempty"`
	Pinned       *bool    `json:"pinned,omitempty"`
	Silent       *bool    `json:"silent,omitempty"`
	HideThinking *bool    `json:"hide_thinking,omitempty"`
	HideTools    *bool    `json:"hide_tools,omitempty"`
}

// Opinion asks a Bot to review a Turn. Without a Turn it is the latest with changed files, and without a Bot one is chosen.
type Opinion struct {
	Thread string `json:"thread"`
	Turn   string `json:"turn,omitempty"`
	Bot    string `json:"bot,omitempty"`
	Wait   bool   `json:"wait,omitempty"`
}
