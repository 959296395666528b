package client

import "time"

// The verbs for Agents and their Native Sessions.
const (
	// ListAgents probes and lists them all, or the one that is named.
	ListAgents   Verb[AgentRef, []Agent] = "agent.list"
	AddAgent     Verb[NewAgent, Agent]   = "agent.add"
	RemoveAgent  Verb[AgentRef, None]    = "agent.remove"
	SetAgentPath Verb[AgentPath, Agent]  = "agent.path"
	InstallAgent Verb[AgentRef, Agent]   = "agent.install"
	UpdateAgent  Verb[AgentRef, Agent]   = "agent.update"
	SetEndpoint  Verb[Endpoint, Agent]   = "agent.endpoint"
	// CancelInstall stops an [InstallAgent] or an [UpdateAgent].
	CancelInstall Verb[AgentRef, None] = "agent.cancel"

	ListNativeSessions  Verb[NativeRef, []NativeSession] = "native.list"
	ResumeNativeSession Verb[NativeRef, Thread]          = "native.resume"
	DeleteNativeSession Verb[NativeRef, None]            = "native.delete"
)

// AgentRef names an Agent.
type AgentRef struct {
	Agent string `json:"agent"`
}

// Agent describes an Agent.
type Agent struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Ready   bool   `json:"ready"`
	State   string `json:"state"`
	Version string `json:"version,omitempty"`
	// Tested is the version that passes the conformance suite. Without one, the Agent is unverified.
	Tested string `json:"tested,omitempty"`
	// Update is the newer version that [UpdateAgent] would put in place of Omacrew's own copy.
	Update  string `json:"update,omitempty"`
	Program string `json:"program,omitempty"`
	// SignIns are the names of those for sandboxed Bots.
	SignIns []string `json:"sign_ins"`
	// Command is that of an Agent which the person has added.
	Command []string `json:"command,omitempty"`
	// Problem says what is missing and what to do about it.
	Problem        string          `json:"problem,omitempty"`
	Endpoint       string          `json:"endpoint,omitempty"`
	EndpointModels []EndpointModel `json:"endpoint_models,omitempty"`
	// Default marks the one that New Bot preselects.
	Default bool `json:"default"`
	// Abilities has some of steer, pictures, resume, compact, folders and history.
	Abilities []string `json:"abilities"`
	// Unasked means that, as it comes, it runs commands without asking.
	Unasked   bool       `json:"unasked"`
	Selectors []Selector `json:"selectors"`
}

// NewAgent is an ACP program to add.
type NewAgent struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
}

// AgentPath names an Agent's program, or goes back to searching when Path is empty.
type AgentPath struct {
	Agent string `json:"agent"`
	Path  string `json:"path"`
}

// Endpoint gives an Agent an OpenAI-compatible server in place of any that it has. Without a URL it takes that away,
// or with Edit changes it.
type Endpoint struct {
	Agent string `json:"agent"`
	URL   string `json:"url"`
	Edit  bool   `json:"edit,omitempty"`
	// These are left as they are when nil.
	Model    *string `json:"model,omitempty"`
	Key      *string `json:"key,omitempty"`
	TextOnly *bool   `json:"text_only,omitempty"`
	// Add names models that the server does not list, and Remove takes such models away.
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
	// Windows are context windows as typed, such as "16k" or "auto", by model. The empty name is the default model.
	Windows map[string]string `json:"windows,omitempty"`
}

// EndpointModel is one of the models of an Agent's endpoint.
type EndpointModel struct {
	ID      string `json:"id"`
	Default bool   `json:"default"`
	// Window is the context window in tokens. WindowFrom is "server", "person" or "assumed".
	Window     int    `json:"context_window"`
	WindowFrom string `json:"context_window_from"`
	// TooSmall means that the window leaves a Bot no room to work.
	TooSmall bool `json:"too_small"`
	Pictures bool `json:"pictures"`
	Added    bool `json:"added"`
}

// Selector is something that an Agent lets the person choose. Its kind is model, mode, effort or trust.
type Selector struct {
	Kind    string   `json:"kind"`
	Current string   `json:"current"`
	Choices []Choice `json:"choices"`
}

// Choice is one value of a [Selector].
type Choice struct {
	Value       string `json:"value"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Group       string `json:"group,omitempty"`
	Unasked     bool   `json:"unasked,omitempty"`
}

// SelectionEdit changes the values that are not nil.
type SelectionEdit struct {
	Model  *string `json:"model,omitempty"`
	Mode   *string `json:"mode,omitempty"`
	Effort *string `json:"effort,omitempty"`
	Trust  *string `json:"trust,omitempty"`
}

// NativeRef names the Native Sessions of a Bot's Agent in a folder, or one of them. An empty Folder is the Bot's.
type NativeRef struct {
	Bot    string `json:"bot"`
	Folder string `json:"folder,omitempty"`
	ID     string `json:"id,omitempty"`
}

// NativeSession is one of an Agent's own conversations, with the Thread that goes on with it, if any.
type NativeSession struct {
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Updated  time.Time `json:"updated"`
	Messages int       `json:"messages"`
	Thread   string    `json:"thread,omitempty"`
}

// The verbs for the Sign-ins of an Agent. The first gives a command for the person's terminal, and the second follows
// once that has ended.
const (
	BeginAgentSignIn  Verb[AgentSignIn, []string] = "agent.sign-in.begin"
	FinishAgentSignIn Verb[AgentSignIn, Agent]    = "agent.sign-in.finish"
	RemoveAgentSignIn Verb[AgentSignIn, Agent]    = "agent.sign-out"
)

// AgentSignIn names one. An empty Name is the default one.
type AgentSignIn struct {
	Agent string `json:"agent"`
	Name  string `json:"name,omitempty"`
}
