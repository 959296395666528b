package client

// The wire types, here and in the files beside this one, are also what `omacrewctl --json` prints. A field can be
// added, but never changed or removed.

// None stands for no parameters or no result.
type None struct{}

// Target names a Bot, a Thread, or neither.
type Target struct {
	Bot    string `json:"bot,omitempty"`
	Thread string `json:"thread,omitempty"`
	// Page is for [Open] alone, in place of the others.
	Page string `json:"page,omitempty"`
}

// Switch turns something on or off.
type Switch struct {
	On bool `json:"on"`
}

// Status describes the app.
type Status struct {
	Running bool   `json:"running"`
	Paused  bool   `json:"paused"`
	Version string `json:"version,omitempty"`
	Pid     int    `json:"pid,omitempty"`
	// Working counts running Turns, and Waiting open Requests.
	Working int `json:"working"`
	Waiting int `json:"waiting"`
	// MaxAgents is the cap on Agents that is in force.
	MaxAgents int `json:"max_agents,omitempty"`
}

// Check is one finding of the doctor.
type Check struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Required means that no Bot can work while the check fails.
	Required bool   `json:"required"`
	Detail   string `json:"detail"`
}

// Folder is one that a Thread might work in. Its kind is workspace, recent, history or repository.
type Folder struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

// Settings holds the app's settings.
type Settings struct {
	ProjectRoots  []string `json:"project_roots"`
	SendDictation bool     `json:"send_dictation"`
	ScreenWidth   int      `json:"screen_width"`
	ScreenHeight  int      `json:"screen_height"`
	MaxScreens    int      `json:"max_screens"`
	ReplayMB      int      `json:"replay_mb"`
	MaxAgents     int      `json:"max_agents"`
	ChainMails    int      `json:"chain_mails"`
	DailyCost     float64  `json:"daily_cost"`
	DailyTokens   int64    `json:"daily_tokens"`
	// CapLifted is the last day for which the person lifted the daily cap.
	CapLifted string `json:"cap_lifted,omitempty"`
}

// SettingsEdit changes the fields that are not nil.
type SettingsEdit struct {
	ProjectRoots  *[]string `json:"project_roots,omitempty"`
	SendDictation *bool     `json:"send_dictation,omitempty"`
	ScreenWidth   *int      `json:"screen_width,omitempty"`
	ScreenHeight  *int      `json:"screen_height,omitempty"`
	MaxScreens    *int      `json:"max_screens,omitempty"`
	ReplayMB      *int      `json:"replay_mb,omitempty"`
	MaxAgents     *int      `json:"max_agents,omitempty"`
	ChainMails    *int      `json:"chain_mails,omitempty"`
	DailyCost     *float64  `json:"daily_cost,omitempty"`
	DailyTokens   *int64    `json:"daily_tokens,omitempty"`
}

// Credential proves which Thread an MCP relay serves.
type Credential struct {
	Token string `json:"token"`
	// Server is [PluginServer], or empty for the Bot's own tools.
	Server string `json:"server,omitempty"`
}
