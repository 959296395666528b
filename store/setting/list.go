// Package setting declares the app's settings. The store, the command line, Preferences and the reference all follow
// [Values.Groups], so a new setting takes a field and a row in this file.
package setting

import "omacrew/resources/i18n"

// Values is what the person can set for the whole app. The JSON keys are stored, and printed by omacrewctl.
type Values struct {
	// ProjectRoots may begin with ~.
	ProjectRoots  []string `json:"project_roots"`
	SendDictation bool     `json:"send_dictation"`

	ScreenWidth  int `json:"screen_width"`
	ScreenHeight int `json:"screen_height"`
	MaxScreens   int `json:"max_screens"`
	ReplayMB     int `json:"replay_mb"`

	MaxAgents   int  `json:"max_agents"`
	BotMemoryGB int  `json:"bot_memory_gb"`
	StayAwake   bool `json:"stay_awake"`

	ChainMails    int `json:"chain_mails"`
	ChainWorkers  int `json:"chain_workers"`
	ScheduleTurns int `json:"schedule_turns"`
	LoopRepeats   int `json:"loop_repeats"`
	SilentMinutes int `json:"silent_minutes"`

	DailyCost   float64 `json:"daily_cost"`
	DailyTokens int64   `json:"daily_tokens"`
	DailyTurns  int     `json:"daily_turns"`
	// CapLifted is the last day for which the person lifted the daily cap. They set it by approving a Request, so it
	// has no row.
	CapLifted string `json:"cap_lifted,omitempty"`

	NotifyFinished bool `json:"notify_finished"`
	NotifyFailed   bool `json:"notify_failed"`
	NotifyRequests bool `json:"notify_requests"`
	HideIdleTray   bool `json:"hide_idle_tray"`
}

// The largest Screen, in pixels. The Bot Computer keeps its outputs that far apart.
const (
	MaxScreenWidth  = 3840
	MaxScreenHeight = 2160
)

// Page is one of those in Preferences.
type Page int

// The pages that have settings. A Group that names none is on the first.
const (
	GeneralPage Page = iota
	LimitsPage
	ComputerPage
)

// Group is a heading in Preferences, with the settings below it.
type Group struct {
	Page               Page
	Title, Description string
	Settings           []Setting
}

// Groups describes each setting in the person's language. Its Value points into v.
func (v *Values) Groups() []Group {
	return []Group{
		{
			Title:       i18n.T("Project Roots"),
			Description: i18n.T("The git repositories in these folders are offered when you choose a folder."),
			Settings: []Setting{{
				Name:  "project-root",
				Title: i18n.T("Project Roots"),
				Help:  i18n.T("a folder to look for git repositories in; may be repeated, and replaces the list"),
				Value: Folders{Field: &v.ProjectRoots, Default: []string{"~/Work", "~/Projects"}},
			}},
		},
		{
			Page:  LimitsPage,
			Title: i18n.T("Unattended Work"),
			Description: i18n.T(
				"Mail, Workers and Schedules wait at the first of these. Your own Messages do not count.",
			),
			Settings: []Setting{{
				Name:   "daily-cost",
				Title:  i18n.T("Daily Cost"),
				Zero:   i18n.T("No limit"),
				Hint:   i18n.T("In US dollars"),
				Help:   i18n.T("US dollars a day after which unattended work pauses; 0 is no cap"),
				Value:  Dollars{Field: &v.DailyCost, Default: 20, Max: 1_000_000},
				Grants: true,
			}, {
				Name:   "daily-tokens",
				Title:  i18n.T("Daily Tokens"),
				Zero:   i18n.T("No limit"),
				Hint:   i18n.T("In millions, without those read from a cache"),
				Help:   i18n.T("uncached tokens a day after which unattended work pauses; 0 is no cap"),
				Value:  Tokens{Field: &v.DailyTokens, Default: 10_000_000},
				Grants: true,
			}, {
				Name:   "daily-turns",
				Title:  i18n.T("Daily Turns"),
				Zero:   i18n.T("No limit"),
				Help:   i18n.T("Turns a day after which unattended work pauses; 0 is no cap"),
				Value:  Number{Field: &v.DailyTurns, Default: 300, Max: 1_000_000, Step: 50},
				Grants: true,
			}},
		},
		{
			Page:        LimitsPage,
			Title:       i18n.T("When to Ask You"),
			Description: i18n.T("Past one of these, the work waits until you let it go on."),
			Settings: []Setting{{
				Name:   "chain-mails",
				Title:  i18n.T("Mails Until a Chain Pauses"),
				Help:   i18n.T("after how many mails a Chain pauses"),
				Value:  Number{Field: &v.ChainMails, Default: 25, Min: 1, Max: 10_000, Step: 5},
				Grants: true,
			}, {
				Name:   "chain-workers",
				Title:  i18n.T("Workers Until a Chain Pauses"),
				Help:   i18n.T("after how many Workers a Chain pauses"),
				Value:  Number{Field: &v.ChainWorkers, Default: 32, Min: 1, Max: 10_000, Step: 8},
				Grants: true,
			}, {
				Name:   "schedule-turns",
				Title:  i18n.T("Runs a Day That a Bot Schedules"),
				Help:   i18n.T("Turns a day that a Bot’s own Schedules may start before they need approval"),
				Value:  Number{Field: &v.ScheduleTurns, Default: 100, Max: 100_000, Step: 10},
				Grants: true,
			}, {
				Name:   "loop-repeats",
				Title:  i18n.T("Repeats of the Same Call"),
				Zero:   i18n.T("No limit"),
				Hint:   i18n.T("In your own Turns too"),
				Help:   i18n.T("how often a Turn may repeat calls with the same result; 0 is no limit"),
				Value:  Number{Field: &v.LoopRepeats, Default: 15, Max: 10_000, Step: 5},
				Grants: true,
			}, {
				Name:   "silent-minutes",
				Title:  i18n.T("Minutes Without Progress"),
				Zero:   i18n.T("No limit"),
				Hint:   i18n.T("In an unattended Turn"),
				Help:   i18n.T("minutes without progress after which an unattended Turn is reported; 0 is never"),
				Value:  Number{Field: &v.SilentMinutes, Default: 20, Max: 10_000, Step: 5},
				Grants: true,
			}},
		},
		{
			Page:        ComputerPage,
			Title:       i18n.T("Agents"),
			Description: i18n.T("Up to as many again may rest or wait. Your own Messages always start."),
			Settings: []Setting{{
				Name:  "max-agents",
				Title: i18n.T("Agents at Once"),
				Zero:  i18n.T("Automatic"),
				Hint:  i18n.Sprintf("Automatic is %d on this computer", UsualMaxAgents()),
				Help:  i18n.T("how many Agents can work at once; 0 follows the memory"),
				Value: Number{Field: &v.MaxAgents, Max: 256, Step: 1},
			}, {
				Name:   "bot-memory-gb",
				Title:  i18n.T("RAM for All Bots"),
				Zero:   i18n.T("Automatic"),
				Hint:   i18n.T("In GiB. Automatic is two thirds of this computer’s."),
				Help:   i18n.T("GiB of memory that all Bots’ programs may use; 0 is two thirds of the computer’s"),
				Value:  Number{Field: &v.BotMemoryGB, Max: 4096, Step: 1},
				Grants: true,
			}, {
				Name:  "stay-awake",
				Title: i18n.T("Stay Awake While Bots Work"),
				Hint:  i18n.T("Holds off suspending, also from the menu. The screen still locks."),
				Help:  i18n.T("hold off suspending while a Turn runs; =false undoes this"),
				Value: Switch{Field: &v.StayAwake, Default: true},
			}},
		},
		{
			Page:  ComputerPage,
			Title: i18n.T("Screens"),
			Settings: []Setting{{
				Name:  "screen-size",
				Title: i18n.T("Size"),
				Help:  i18n.T("1080p, 810p, 720p or WIDTHxHEIGHT"),
				Value: Size{
					Width:  Number{Field: &v.ScreenWidth, Default: 1440, Min: 640, Max: MaxScreenWidth, Step: 10},
					Height: Number{Field: &v.ScreenHeight, Default: 810, Min: 480, Max: MaxScreenHeight, Step: 10},
				},
			}, {
				Name:  "max-screens",
				Title: i18n.T("Most Screens at Once"),
				Help:  i18n.T("how many Screens there can be at once"),
				Value: Number{Field: &v.MaxScreens, Default: 16, Min: 1, Max: 64, Step: 1},
			}, {
				Name:  "replay-mb",
				Title: i18n.T("Space for Replays"),
				Zero:  i18n.T("None"),
				Hint:  i18n.T("In MiB, with the pictures that tools return"),
				Help:  i18n.T("disk space for replays and the pictures of tools; 0 keeps none"),
				Value: Number{Field: &v.ReplayMB, Default: 500, Max: 100_000, Step: 100},
			}},
		},
		{
			Title:       i18n.T("Notifications"),
			Description: i18n.T("For Threads that are not in view. A Bot or a Schedule can be silenced in its menu."),
			Settings: []Setting{{
				Name:  "notify-requests",
				Title: i18n.T("When a Bot Needs You"),
				Help:  i18n.T("notify when a Bot needs you; =false undoes this"),
				Value: Switch{Field: &v.NotifyRequests, Default: true},
			}, {
				Name:  "notify-finished",
				Title: i18n.T("When a Bot Has Finished"),
				Help:  i18n.T("notify when a Bot has finished; =false undoes this"),
				Value: Switch{Field: &v.NotifyFinished, Default: true},
			}, {
				Name:  "notify-failed",
				Title: i18n.T("When a Bot Has Failed"),
				Help:  i18n.T("notify when a Bot has failed; =false undoes this"),
				Value: Switch{Field: &v.NotifyFailed, Default: true},
			}},
		},
		{
			Title: i18n.T("Tray"),
			Settings: []Setting{{
				Name:  "hide-idle-tray",
				Title: i18n.T("Hide the Icon While Idle"),
				Help:  i18n.T("hide the tray icon while nothing is going on; =false undoes this"),
				Value: Switch{Field: &v.HideIdleTray},
			}},
		},
		{
			Title:       i18n.T("Dictation"),
			Description: i18n.T("The composer offers dictation when Voxtype is installed."),
			Settings: []Setting{{
				Name:  "send-dictation",
				Title: i18n.T("Send Dictation at Once"),
				Help:  i18n.T("send dictation at once; =false undoes this"),
				Value: Switch{Field: &v.SendDictation},
			}},
		},
	}
}
