package client

import "time"

// Version is the release of both programs.
const Version = "0.1.0"

// The verbs. A Bot is named by its name or its id.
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

	Backup Verb[BackupFile, BackupFile] = "backup"
	// Restore answers once the backup has been checked. The app then starts afresh.
	Restore Verb[BackupFile, BackupFile] = "restore"

	// ListAgents probes and lists them all, or the one that is named.
	ListAgents   Verb[AgentRef, []Agent] = "agent.list"
	AddAgent     Verb[NewAgent, Agent]   = "agent.add"
	RemoveAgent  Verb[AgentRef, None]    = "agent.remove"
	SetAgentPath Verb[AgentPath, Agent]  = "agent.path"
	InstallAgent Verb[AgentRef, Agent]   = "agent.install"
	SetEndpoint  Verb[Endpoint, Agent]   = "agent.endpoint"

	ListBots     Verb[None, []Bot]  = "bot.list"
	CreateBot    Verb[NewBot, Bot]  = "bot.create"
	EditBot      Verb[BotEdit, Bot] = "bot.edit"
	DuplicateBot Verb[BotCopy, Bot] = "bot.duplicate"
	DeleteBot    Verb[Target, Bot]  = "bot.delete"

	Send          Verb[Outgoing, Sent]         = "send"
	ListThreads   Verb[Target, []Thread]       = "thread.list"
	ShowThread    Verb[Target, Transcript]     = "thread.show"
	ReleaseQueue  Verb[Target, None]           = "thread.release"
	RenameThread  Verb[ThreadEdit, Thread]     = "thread.rename"
	MoveThread    Verb[ThreadEdit, Thread]     = "thread.move"
	MarkRead      Verb[Target, None]           = "thread.read"
	DeleteThread  Verb[Target, None]           = "thread.delete"
	ExportThread  Verb[Target, Export]         = "thread.export"
	ListFiles     Verb[Target, []File]         = "thread.files"
	EditMessage   Verb[MessageEdit, None]      = "queue.edit"
	RemoveMessage Verb[MessageEdit, None]      = "queue.remove"
	Search        Verb[Query, []Hit]           = "search"
	ListCommands  Verb[Target, []AgentCommand] = "bot.commands"
	ListFolders   Verb[None, []Folder]         = "folders"
	EditSettings  Verb[SettingsEdit, Settings] = "settings"

	Select         Verb[ThreadSelection, []Selector] = "thread.select"
	Compact        Verb[Target, Sent]                = "thread.compact"
	SetMoreFolders Verb[ThreadFolders, Thread]       = "thread.folders"
	CarryOn        Verb[ThreadSwitch, Thread]        = "thread.carry-on"

	ListNativeSessions  Verb[NativeRef, []NativeSession] = "native.list"
	ResumeNativeSession Verb[NativeRef, Thread]          = "native.resume"
	DeleteNativeSession Verb[NativeRef, None]            = "native.delete"

	// ListWorkers lists those that are working, and the rest of the latest Limit.
	ListWorkers Verb[Limit, []Worker] = "team.list"
	ListActions Verb[Limit, []Action] = "team.log"
	ListChains  Verb[Limit, []Chain]  = "chain.list"
	StopChain   Verb[ChainRef, Chain] = "chain.stop"
	ResumeChain Verb[ChainRef, Chain] = "chain.resume"
	// ListSpending takes a Limit in days.
	ListSpending Verb[Limit, []Spending]  = "usage"
	EditMemory   Verb[MemoryEdit, Memory] = "memory"
	// ListNews also marks it as read if the Switch is on.
	ListNews Verb[Switch, []News] = "news"

	AddSchedule      Verb[NewSchedule, Schedule] = "schedule.add"
	ListSchedules    Verb[Target, []Schedule]    = "schedule.list"
	RemoveSchedule   Verb[ScheduleRef, Schedule] = "schedule.remove"
	PauseSchedule    Verb[ScheduleRef, Schedule] = "schedule.pause"
	ResumeSchedule   Verb[ScheduleRef, Schedule] = "schedule.resume"
	RunSchedule      Verb[ScheduleRef, Schedule] = "schedule.run"
	SilenceSchedule  Verb[ScheduleRef, Schedule] = "schedule.silence"
	NotifyOfSchedule Verb[ScheduleRef, Schedule] = "schedule.notify"
	ListRuns         Verb[ScheduleRef, []Run]    = "schedule.history"
	PreviewSchedule  Verb[Preview, []time.Time]  = "schedule.preview"

	ListRequests Verb[None, []Request]   = "inbox"
	Approve      Verb[Response, Request] = "approve"
	Reject       Verb[Response, Request] = "reject"
	Answer       Verb[Response, Request] = "answer"

	ShootScreen   Verb[Target, Picture] = "screen.shot"
	ExecOnScreen  Verb[Command, Exit]   = "screen.exec"
	ListScreens   Verb[None, []Screen]  = "screen.list"
	OpenBrowser   Verb[BotPage, None]   = "screen.browser"
	ReleaseScreen Verb[Target, None]    = "screen.release"
	// TakeScreen writes a line to Stdout once the person has control, and returns when they no longer have.
	TakeScreen Verb[Target, None]    = "screen.take"
	HandBack   Verb[Target, None]    = "screen.hand-back"
	ListFrames Verb[Target, []Frame] = "screen.replay"

	// AttachMCP is followed by the MCP session itself, on the same connection.
	AttachMCP Verb[Credential, None] = "mcp"
)

// The variables that tell an MCP relay where the app is and whom the relay serves. An Agent may strip the rest.
const (
	SocketVariable = "OMACREW_SOCKET"
	TokenVariable  = "OMACREW_TOKEN"
	ServerVariable = "OMACREW_SERVER"
)

// PluginServer is what Agents know the MCP server for plugins as.
const PluginServer = "plugins"
