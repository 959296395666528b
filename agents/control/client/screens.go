package client

import "time"

// The verbs for Screens.
const (
	ShootScreen   Verb[Target, Picture] = "screen.shot"
	ExecOnScreen  Verb[Command, Exit]   = "screen.exec"
	ListScreens   Verb[None, []Screen]  = "screen.list"
	OpenBrowser   Verb[BotPage, None]   = "screen.browser"
	ReleaseScreen Verb[Target, None]    = "screen.release"
	// TakeScreen writes a line to Stdout once the person has control, and returns when they no longer have.
	TakeScreen Verb[Target, None]    = "screen.take"
	HandBack   Verb[Target, None]    = "screen.hand-back"
	ListFrames Verb[Target, []Frame] = "screen.replay"
)

// Picture is a picture of a Screen.
type Picture struct {
	PNG []byte `json:"png"`
}

// Command is a command to run on a Bot's Screen.
type Command struct {
	Bot  string   `json:"bot"`
	Args []string `json:"args"`
}

// Exit is how a command ended.
type Exit struct {
	Status int `json:"status"`
}

// Page is a web page.
type Page struct {
	URL string `json:"url"`
	// Thread is that of a Bot's program which asks, and decides which files the page may be.
	Thread string `json:"thread,omitempty"`
}

// BotPage is a page for a Bot's Screen. URL may be empty.
type BotPage struct {
	Bot string `json:"bot"`
	Page
}

// Screen describes a Bot's Screen.
type Screen struct {
	Bot    string `json:"bot"`
	BotID  string `json:"bot_id"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// Controlled means that the person has taken control, and Waiting that the Bot waits for the seat.
	Controlled bool `json:"controlled"`
	Waiting    bool `json:"waiting"`
}

// Frame is one picture of a replay. Entry is its tool call, and Marks are where the Bot was about to click.
type Frame struct {
	Turn  string    `json:"turn"`
	Entry string    `json:"entry"`
	Time  time.Time `json:"time"`
	Path  string    `json:"path"`
	Marks []Point   `json:"marks"`
}

// Point is a pixel of a picture.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}
