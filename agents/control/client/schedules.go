package client

import "time"

// The verbs for Schedules.
const (
	AddSchedule      Verb[NewSchedule, Schedule] = "schedule.add"
	ListSchedules    Verb[Target, []Schedule]    = "schedule.list"
	RemoveSchedule   Verb[ScheduleRef, Schedule] = "schedule.remove"
	PauseSchedule    Verb[ScheduleRef, Schedule] = "schedule.pause"
	ResumeSchedule   Verb[ScheduleRef, Schedule] = "schedule.resume"
	RunSchedule      Verb[ScheduleRef, Schedule] = "schedule.run"
	SilenceSchedule  Verb[ScheduleRef, Schedule] = "schedule.silence"
	NotifyOfSchedule Verb[ScheduleRef, Schedule] = "schedule.notify"
	KeepRuns         Verb[RunsToKeep, Schedule]  = "schedule.keep"
	DeleteRuns       Verb[ScheduleRef, Deleted]  = "schedule.clear"
	ListRuns         Verb[ScheduleRef, []Run]    = "schedule.history"
	PreviewSchedule  Verb[Preview, []time.Time]  = "schedule.preview"
)

// When is a Schedule's timing as it is typed: At, In, Every with or without one of those, or Cron.
type When struct {
	At    string `json:"at,omitempty"`
	In    string `json:"in,omitempty"`
	Every string `json:"every,omitempty"`
	Cron  string `json:"cron,omitempty"`
	Zone  string `json:"zone,omitempty"`
}

// NewSchedule asks for a Schedule. A Thread implies OneThread.
type NewSchedule struct {
	When
	Bot          string `json:"bot"`
	Name         string `json:"name"`
	Text         string `json:"text"`
	OneThread    bool   `json:"one_thread"`
	Thread       string `json:"thread"`
	CheckCommand string `json:"check_command"`
	CheckFolder  string `json:"check_folder"`
	// Keep is nil for the default.
	Keep *int `json:"keep,omitempty"`
}

// RunsToKeep says how many of its runs' Threads a Schedule keeps, with zero for all.
type RunsToKeep struct {
	ScheduleRef
	Keep int `json:"keep"`
}

// Deleted counts the Threads that a call has deleted.
type Deleted struct {
	Threads int `json:"threads"`
}

// ScheduleRef names a Schedule by its id or its name.
type ScheduleRef struct {
	Schedule string `json:"schedule"`
}

// Preview asks for the Count runs after From, or after now.
type Preview struct {
	When
	From  string `json:"from"`
	Count int    `json:"count"`
}

// Schedule is one of a Bot's. Rhythm and Outlook are its timing and its next run in plain words, and Upcoming its
// next few.
type Schedule struct {
	When
	ID    string `json:"id"`
	Name  string `json:"name"`
	Bot   string `json:"bot"`
	BotID string `json:"bot_id"`
	Text  string `json:"text"`
	// State is active, paused, unapproved or ended.
	State        string    `json:"state"`
	Next         time.Time `json:"next,omitzero"`
	Rhythm       string    `json:"rhythm"`
	Outlook      string    `json:"outlook"`
	Upcoming     string    `json:"upcoming"`
	Keep         int       `json:"keep"`
	LastRun      string    `json:"last_run,omitempty"`
	LastResult   string    `json:"last_result,omitempty"`
	OneThread    bool      `json:"one_thread"`
	Thread       string    `json:"thread,omitempty"`
	CheckCommand string    `json:"check_command,omitempty"`
	CheckFolder  string    `json:"check_folder,omitempty"`
	Silent       bool      `json:"silent"`
}

// Run is one time that a Schedule came due, or Count of them that it missed.
type Run struct {
	State    string    `json:"state"`
	Count    int       `json:"count"`
	Manual   bool      `json:"manual"`
	Due      time.Time `json:"due"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	Attempts int       `json:"attempts"`
	Thread   string    `json:"thread,omitempty"`
	Note     string    `json:"note,omitempty"`
	// Waiting means that it runs but waits for the person, and Retry is when one that has failed is tried again.
	Waiting bool      `json:"waiting,omitempty"`
	Retry   time.Time `json:"retry,omitzero"`
}
