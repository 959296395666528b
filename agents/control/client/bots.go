package client

import "omacrew/agents/choices"

// The verbs for Bots. Here and elsewhere, one is named by its name or its id.
const (
	ListBots     Verb[None, []Bot]            = "bot.list"
	CreateBot    Verb[NewBot, Bot]            = "bot.create"
	EditBot      Verb[BotEdit, Bot]           = "bot.edit"
	DuplicateBot Verb[BotCopy, Bot]           = "bot.duplicate"
	DeleteBot    Verb[Target, Bot]            = "bot.delete"
	ListCommands Verb[Target, []AgentCommand] = "bot.commands"
	// EndStandIn gives a Thread back to its Bot's own Agent.
	EndStandIn Verb[Target, Thread] = "thread.end-stand-in"
)

// NewBot is a Bot to create.
type NewBot struct {
	Name  string `json:"name"`
	Agent string `json:"agent"`
	// Selection holds the defaults of its Threads.
	choices.Selection
	Instructions string `json:"instructions"`
	// Plugins is "all" alone, or names of MCP servers, services and Skills, and NAME/TOOL for one tool. Nil is all.
	Plugins []string `json:"plugins"`
	// Folder is empty for the Shared Workspace.
	Folder string `json:"folder"`
	// ToolsOff has some of computer, browser, mail, delegation, schedules and plugins.
	ToolsOff []string `json:"tools_off"`
	// HostTools offers it those of the person's own desktop.
	HostTools bool `json:"host_tools"`
	Reach
}

// Reach is what a Bot's programs can get at.
type Reach struct {
	// Access is "sandbox" or "full", and Logins "shared" or "own". Empty is the first.
	Access string `json:"access"`
	Logins string `json:"logins"`
	// Share has absolute paths, and Variables names.
	Share     []string `json:"share"`
	Variables []string `json:"env"`
	SSHAgent  bool     `json:"ssh_agent"`
	GitHub    bool     `json:"github"`
	// SignIn is empty for the Agent's default one.
	SignIn string `json:"sign_in"`
}

// ReachEdit changes the fields that are not nil. Share and Unshare add and remove folders.
type ReachEdit struct {
	Access    *string   `json:"access,omitempty"`
	Logins    *string   `json:"logins,omitempty"`
	Share     []string  `json:"share,omitempty"`
	Unshare   []string  `json:"unshare,omitempty"`
	Variables *[]string `json:"env,omitempty"`
	SSHAgent  *bool     `json:"ssh_agent,omitempty"`
	GitHub    *bool     `json:"github,omitempty"`
	SignIn    *string   `json:"sign_in,omitempty"`
}

// Bot describes a Bot.
type Bot struct {
	ID string `json:"id"`
	NewBot
	Pinned       bool `json:"pinned"`
	HideThinking bool `json:"hide_thinking"`
	HideTools    bool `json:"hide_tools"`
	Silent       bool `json:"silent"`
	// Avatar is the seed of its avatar, unless it has a picture.
	Avatar     string `json:"avatar"`
	HasPicture bool   `json:"has_picture"`

	// StandIn is the id of the Agent that goes on at a usage limit or an outage, and empty for none. An empty Sign-in is
	// the default one, and an empty mode or trust is as strict as each Thread.
	StandIn          string            `json:"stand_in"`
	StandInSignIn    string            `json:"stand_in_sign_in"`
	StandInSelection choices.Selection `json:"stand_in_selection"`
	// StandInLooser means that the person has allowed it to ask less than the Bot.
	StandInLooser bool `json:"stand_in_looser"`
}

// StandInEdit changes the fields that are not nil. Another Agent starts from its defaults, and an empty one is none.
type StandInEdit struct {
	Agent  *string `json:"agent,omitempty"`
	SignIn *string `json:"sign_in,omitempty"`
	SelectionEdit
}

// BotCopy names a duplicate of a Bot. An empty Agent keeps the original's.
type BotCopy struct {
	Bot   string `json:"bot"`
	Name  string `json:"name"`
	Agent string `json:"agent,omitempty"`
}

// BotEdit changes the fields that are not nil.
type BotEdit struct {
	Bot  string  `json:"bot"`
	Name *string `json:"name,omitempty"`
	// Agent, if it is another, clears the Selection and the Sign-in before the rest applies.
	Agent   *string     `json:"agent,omitempty"`
	StandIn StandInEdit `json:"stand_in,omitzero"`
	// Looser is the person's yes to an Agent or a stand-in, named here, that would ask less than the Bot does.
	Looser bool `json:"looser,omitempty"`
	SelectionEdit
	ReachEdit
	Instructions *string   `json:"instructions,omitempty"`
	Folder       *string   `json:"folder,omitempty"`
	ToolsOff     *[]string `json:"tools_off,omitempty"`
	Plugins      []string  `json:"plugins,omitzero"`
	HostTools    *bool     `json:"host_tools,omitempty"`
	Pinned       *bool     `json:"pinned,omitempty"`
	HideThinking *bool     `json:"hide_thinking,omitempty"`
	HideTools    *bool     `json:"hide_tools,omitempty"`
	Silent       *bool     `json:"silent,omitempty"`
	// Picture is the absolute path of an image for its avatar, and Shuffle draws a new one instead.
	Picture string `json:"picture,omitempty"`
	Shuffle bool   `json:"shuffle,omitempty"`
}

// AgentCommand is a command or a Skill, which a Message runs by beginning with "/NAME".
type AgentCommand struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}
