package client

import "time"

// The verbs for Slack. All but the first return the state that they leave.
const (
	SlackManifest Verb[None, SlackApp]    = "slack.manifest"
	SlackStatus   Verb[None, Slack]       = "slack.status"
	ConnectSlack  Verb[SlackSetUp, Slack] = "slack.connect"
	// SetSlackBot takes no tokens.
	SetSlackBot     Verb[SlackSetUp, Slack]   = "slack.bot"
	AllowInSlack    Verb[SlackUserIDs, Slack] = "slack.allow"
	DenyInSlack     Verb[SlackUserIDs, Slack] = "slack.deny"
	RetrySlackPost  Verb[SlackPostRef, Slack] = "slack.retry"
	DropSlackPost   Verb[SlackPostRef, Slack] = "slack.drop"
	ReconnectSlack  Verb[None, Slack]         = "slack.reconnect"
	DisconnectSlack Verb[None, Slack]         = "slack.disconnect"
)

// SlackApp has the text to paste into Slack.
type SlackApp struct {
	Manifest string `json:"manifest"`
}

// SlackSetUp names a Bot. Tokens is text with both tokens in it.
type SlackSetUp struct {
	Bot    string `json:"bot"`
	Tokens string `json:"tokens,omitempty"`
}

// SlackUserIDs are member ids as they were typed.
type SlackUserIDs struct {
	Users []string `json:"users"`
}

// SlackPostRef names a post that was set aside.
type SlackPostRef struct {
	Post int64 `json:"post"`
}

// Slack is the state of the bridge.
type Slack struct {
	// State is off, connecting, connected or stopped.
	State     string `json:"state"`
	Error     string `json:"error,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	App       string `json:"app,omitempty"`
	// Bot and BotID are empty if the chosen one has been deleted.
	Bot     string      `json:"bot,omitempty"`
	BotID   string      `json:"bot_id,omitempty"`
	Allowed []SlackUser `json:"allowed"`
	Refused []SlackUser `json:"refused"`
	// Waiting counts the posts that are still to be sent.
	Waiting  int         `json:"waiting"`
	SetAside []SlackPost `json:"set_aside"`
}

// SlackUser has a Name once they have written.
type SlackUser struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
}

// SlackPost was set aside. Text is its first unsent part.
type SlackPost struct {
	ID      int64     `json:"id"`
	Created time.Time `json:"created"`
	Channel string    `json:"channel"`
	Error   string    `json:"error"`
	Text    string    `json:"text"`
}
