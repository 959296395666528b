package client

// Version is the release of both programs.
const Version = "0.1.0"

// The verbs for the app as a whole. The others are beside their types.
const (
	GetStatus    Verb[None, Status]      = "status"
	Doctor       Verb[None, []Check]     = "doctor"
	GetResources Verb[None, Resources]   = "resources"
	Quit         Verb[None, None]        = "quit"
	Open         Verb[Destination, None] = "open"
	Stop         Verb[Target, None]      = "stop"
	SetPaused    Verb[Switch, None]      = "pause"
	TogglePause  Verb[None, Switch]      = "pause.toggle"
	// FollowStatus writes a [Status] to Stdout now and at each change, until the app ends.
	FollowStatus Verb[None, None] = "status.follow"
	// StopLatest stops the most recently active of the Threads at work, and names it.
	StopLatest Verb[Among, Target] = "stop.latest"

	// AttachMCP is followed by the MCP session itself, on the same connection.
	AttachMCP Verb[Credential, None] = "mcp"
)

// The variables that tell an MCP relay where the app is and whom the relay serves. An Agent may strip the rest.
const (
	SocketVariable = "OMACREW_SOCKET"
	TokenVariable  = "OMACREW_TOKEN"
	ServerVariable = "OMACREW_SERVER"
)

// ThreadVariable tells the programs in a sandbox which Thread they work for.
const ThreadVariable = "OMACREW_THREAD"

// PluginServer is what Agents know the MCP server for plugins as.
const PluginServer = "plugins"
