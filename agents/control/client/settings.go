package client

// The verbs for the settings, and for the folders that they lead to.
const (
	EditSettings Verb[SettingsEdit, Settings] = "settings"
	ListFolders  Verb[None, []Folder]         = "folders"
)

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
	CapLifted        string `json:"cap_lifted,omitempty"`
	NotifyFinished   bool   `json:"notify_finished"`
	NotifyFailed     bool   `json:"notify_failed"`
	NotifyRequests   bool   `json:"notify_requests"`
	HideIdleTray     bool   `json:"hide_idle_tray"`
	ToldKeepsRunning bool   `json:"-"`
	OfferedLogin     bool   `json:"-"`
}

// SettingsEdit changes the fields that are not nil.
type SettingsEdit struct {
	ProjectRoots   *[]string `json:"project_roots,omitempty"`
	SendDictation  *bool     `json:"send_dictation,omitempty"`
	ScreenWidth    *int      `json:"screen_width,omitempty"`
	ScreenHeight   *int      `json:"screen_height,omitempty"`
	MaxScreens     *int      `json:"max_screens,omitempty"`
	ReplayMB       *int      `json:"replay_mb,omitempty"`
	MaxAgents      *int      `json:"max_agents,omitempty"`
	ChainMails     *int      `json:"chain_mails,omitempty"`
	DailyCost      *float64  `json:"daily_cost,omitempty"`
	DailyTokens    *int64    `json:"daily_tokens,omitempty"`
	NotifyFinished *bool     `json:"notify_finished,omitempty"`
	NotifyFailed   *bool     `json:"notify_failed,omitempty"`
	NotifyRequests *bool     `json:"notify_requests,omitempty"`
	HideIdleTray   *bool     `json:"hide_idle_tray,omitempty"`
}

// Folder is one that a Thread might work in. Its kind is workspace, recent, history or repository.
type Folder struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}
