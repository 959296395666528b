package client

import "time"

// The verbs for what Bots do by themselves.
const (
	// ListWorkers lists those that are working, the rest of the latest Limit, and those whose files are kept.
	ListWorkers  Verb[Limit, []Worker] = "team.list"
	DiscardFiles Verb[Target, Worker]  = "team.discard"
	ListActions  Verb[Limit, []Action] = "team.log"
	ListChains   Verb[Limit, []Chain]  = "chain.list"
	StopChain    Verb[ChainRef, Chain] = "chain.stop"
	ResumeChain  Verb[ChainRef, Chain] = "chain.resume"
	// ListSpending takes a Limit in days.
	ListSpending  Verb[Limit, []Spending]  = "usage"
	GetUnattended Verb[None, Unattended]   = "usage.unattended"
	EditMemory    Verb[MemoryEdit, Memory] = "memory"
	// ListNews also marks it as read if the Switch is on.
	ListNews  Verb[Switch, []News] = "news"
	SumUpNews Verb[None, Digest]   = "news.summary"
)

// Spent is tokens read and written, and their cost in US dollars.
type Spent struct {
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`
}

// Worker describes a Worker. Its id serves wherever a Bot is named.
type Worker struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Thread  string `json:"thread"`
	Parent  string `json:"parent"`
	Lead    string `json:"lead"`
	Depth   int    `json:"depth"`
	Project string `json:"project,omitempty"`
	Chain   string `json:"chain"`
	Agent   string `json:"agent"`
	Task    string `json:"task"`
	// Health is queued, running, silent, needs_person or waiting, and in the end done, failed or stopped. It is deleted
	// where only its files are left, and the id is then the name of their folder.
	Health   string `json:"health"`
	Status   string `json:"status,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	// Kept means that the Worktree waits for the person, and has that Size in bytes.
	Kept bool  `json:"kept,omitempty"`
	Size int64 `json:"size,omitempty"`
	Spent
}

// Action is a line of the action log.
type Action struct {
	Time   time.Time `json:"time"`
	Bot    string    `json:"bot"`
	Action string    `json:"action"`
	Reason string    `json:"reason,omitempty"`
}

// Chain describes a Chain. Its state is open, paused or stopped.
type Chain struct {
	ID      string    `json:"id"`
	Thread  string    `json:"thread,omitempty"`
	Bot     string    `json:"bot"`
	Title   string    `json:"title"`
	State   string    `json:"state"`
	Busy    bool      `json:"busy"`
	Mails   int       `json:"mails"`
	Workers int       `json:"workers"`
	Updated time.Time `json:"updated"`
	Spent
}

// ChainRef names a Chain.
type ChainRef struct {
	ID string `json:"id"`
}

// Limit bounds a list.
type Limit struct {
	Limit int `json:"limit"`
}

// Spending is what a Bot and its Workers used on a day.
type Spending struct {
	Day   string `json:"day"`
	Bot   string `json:"bot"`
	BotID string `json:"bot_id"`
	Spent
}

// Unattended is what counts against today's cap. Its Tokens are those not read from a cache.
type Unattended struct {
	Turns int `json:"turns"`
	Spent
}

// MemoryEdit changes a Bot's Memory: Text replaces it, or with Append is added to it. A nil Text changes nothing.
type MemoryEdit struct {
	Bot    string  `json:"bot"`
	Text   *string `json:"text,omitempty"`
	Append bool    `json:"append,omitempty"`
}

// Memory is a Bot's Memory.
type Memory struct {
	Text string `json:"text"`
}

// News is something that happened while the person was away. Its kind is the state of a Turn, waiting for one
// that has left a Request open, or missed for a run of a Schedule.
type News struct {
	Kind   string `json:"kind"`
	Bot    string `json:"bot"`
	Title  string `json:"title"`
	Text   string `json:"text"`
	Thread string `json:"thread,omitempty"`
	// Offer is the step that helps after a failure.
	Offer string    `json:"offer,omitempty"`
	Time  time.Time `json:"time"`
}

// Digest sums up the News.
type Digest struct {
	Text     string `json:"text"`
	Ran      int    `json:"ran"`
	Requests int    `json:"requests"`
	Failed   int    `json:"failed"`
	Spent
}
