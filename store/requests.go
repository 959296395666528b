package store

import (
	"database/sql"
	"slices"
	"strings"
)

// RequestKind says what sort of response a Request wants.
type RequestKind string

// The kinds of Request.
const (
	Approval RequestKind = "approval"
	Question RequestKind = "question"
	// Help asks the person to do something on a Screen. It outlasts the Turn that raised it, and the app.
	Help RequestKind = "help"
	// Reminder says that the Thread waits for the person to hand a Screen back.
	Reminder RequestKind = "reminder"
	// ChainLimit asks whether a paused Chain may go on, DailyCap whether unattended work may, and Check whether a
	// Schedule may run a command. They outlast the Turn that raised them, and the app.
	ChainLimit RequestKind = "chain"
	DailyCap   RequestKind = "cap"
	Check      RequestKind = "check"
	// Loop asks whether a Turn that kept repeating itself may go on, and Pace whether a Bot's Schedules may run that
	// often. They too outlast the app.
	Loop RequestKind = "loop"
	Pace RequestKind = "schedules"
	// Stall asks whether a running Turn that makes no progress may go on.
	Stall RequestKind = "silent"
	// HostCall asks whether a Host tool may run. It has no Bot or Thread if it is an MCP client's.
	HostCall RequestKind = "host"
	// Restored lists what a restore has left for the person to do. It has no Thread, and outlasts the app.
	Restored RequestKind = "restored"
	// SignedOut asks the person to sign in to an account again. It has no Thread, and outlasts the app.
	SignedOut RequestKind = "account"

	// These are about the sandbox, and outlast the app. Blocked says what keeps a Bot from working in it, and has an
	// [ObstacleKind] at the start of its Subject.
	Blocked RequestKind = "sandbox"
	// Share asks for one more folder, Outside for one command to run outside, and MailPermit whether a sandboxed Bot
	// may mail one with full access.
	Share      RequestKind = "share"
	Outside    RequestKind = "outside"
	MailPermit RequestKind = "mail"
	// Tripped lists changed files that would run something outside. Upgraded explains a new release, and has no Thread.
	Tripped  RequestKind = "changed"
	Upgraded RequestKind = "upgraded"
)

// ObstacleKind is what can keep a Bot from working in its sandbox.
type ObstacleKind string

// The kinds of obstacle.
const (
	NoSandbox     ObstacleKind = "unavailable"
	RefusedFolder ObstacleKind = "folder"
	NoSignIn      ObstacleKind = "sign-in"
	// NoLogin is for an Agent that can have no Sign-in, and keeps its own login outside.
	NoLogin ObstacleKind = "login"
)

// Obstacle reads the Subject of a [Blocked] Request. The rest is a folder, or an Agent's id. For [NoSignIn], a colon and
// the Sign-in's name follow that.
func (r Request) Obstacle() (kind ObstacleKind, rest string) {
	name, rest, _ := strings.Cut(r.Subject, ":")
	return ObstacleKind(name), rest
}

// NoteOn returns what the Agent says about the option at that index, if anything.
func (r Request) NoteOn(option int) string {
	if option >= len(r.OptionNotes) {
		return ""
	}
	return r.OptionNotes[option]
}

// Standing reports whether a Request stays open when its Agent's process ends.
func (k RequestKind) Standing() bool {
	return slices.Contains([]RequestKind{
		Help, ChainLimit, DailyCap, Check, Loop, Pace, Restored, SignedOut,
		Blocked, Share, Outside, MailPermit, Tripped, Upgraded,
	}, k)
}

// Request is something that waits for the person.
type Request struct {
	ID          int64
	Thread, Bot string
	// BotName is that of the client where there is no Bot.
	BotName string
	Kind    RequestKind
	// About is the id of the Chain, the Schedule or the account in question, or else is for its Handler.
	About int64
	// Subject is for its Handler too, where a number will not do.
	Subject string
	Created Time
	Summary string
	Details string
	// Command is what would run, and Diff the unified diff of what would change.
	Command, Diff string
	// Options are the answers to choose from. Those of an approval are further ways to say yes.
	Options List[string]
	// OptionNotes has what the Agent says about each of them, and is empty if it says nothing.
	OptionNotes List[string]
	// Freeform means that a question with Options also takes a typed answer, and Multiple that it takes several.
	Freeform, Multiple bool
	// Secret means that the answer is not to be shown as it is typed.
	Secret bool
	// Suggestion is an answer for the person to edit.
	Suggestion string
}

func (r *Request) columns() []any {
	return []any{
		&r.ID, &r.Thread, &r.Bot, &r.BotName, &r.Kind, &r.Created, &r.Summary, &r.Details, &r.Options, &r.Suggestion,
		&r.Command, &r.Diff, &r.Freeform, &r.Multiple, &r.Secret, &r.About, &r.Subject, &r.OptionNotes,
	}
}

func openRequest(tx *sql.Tx, r Request) (id int64, err error) {
	err = tx.QueryRow(
		`INSERT INTO requests (thread, kind, created, summary, details, options, suggestion, command, diff, freeform, multiple, secret, about, client, subject, option_notes)
		VALUES (nullif(?, ''), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		r.Thread,
		r.Kind,
		now(),
		r.Summary,
		r.Details,
		r.Options,
		r.Suggestion,
		r.Command,
		r.Diff,
		r.Freeform,
		r.Multiple,
		r.Secret,
		r.About,
		r.BotName,
		r.Subject,
		r.OptionNotes,
	).Scan(&id)
	return id, err
}

// OpenRequest stores a Request and returns its id.
func (s *Store) OpenRequest(request Request) (id int64, err error) {
	err = s.write(func(tx *sql.Tx) error {
		id, err = openRequest(tx, request)
		return err
	})
	return id, err
}

// CloseRequest removes a Request that has been answered or withdrawn.
func (s *Store) CloseRequest(id int64) error {
	return s.write(func(tx *sql.Tx) error { return exec(tx, `DELETE FROM requests WHERE id = ?`, id) })
}

// CloseRequestAndGoOn removes a Request and queues a Message in its Thread, in one step.
func (s *Store) CloseRequestAndGoOn(request Request, sender Sender, text string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		if err := exec(tx, `DELETE FROM requests WHERE id = ?`, request.ID); err != nil {
			return err
		}
		return enqueueSequel(tx, &Message{Thread: request.Thread, Sender: sender, Text: text})
	})
}

// RewordRequest replaces the Summary, Details and Command of a Request, if it is still open.
func (s *Store) RewordRequest(request Request) error {
	return s.write(func(tx *sql.Tx) error { return rewordRequest(tx, request) })
}

func rewordRequest(tx *sql.Tx, r Request) error {
	_, err := tx.Exec(
		`UPDATE requests SET summary = ?, details = ?, command = ? WHERE id = ?`,
		r.Summary,
		r.Details,
		r.Command,
		r.ID,
	)
	return err
}

// RequestsIn lists the open Requests of a Thread, oldest first.
func (r *Reader) RequestsIn(thread string) ([]Request, error) {
	return all(r, (*Request).columns, selectRequests+`WHERE thread = ? ORDER BY requests.id`, thread)
}

// closeRequestsAbout removes those of a kind with that [Request.About], if there are any.
func closeRequestsAbout(tx *sql.Tx, kind RequestKind, about int64) error {
	_, err := tx.Exec(`DELETE FROM requests WHERE kind = ? AND about = ?`, kind, about)
	return err
}

const selectRequests = `SELECT requests.id, coalesce(thread, ''), coalesce(bot, ''), coalesce(name, client), kind,
	requests.created, summary, details, options, suggestion, command, diff, freeform, multiple, secret, about, subject,
	option_notes
	FROM requests LEFT JOIN threads ON threads.id = thread LEFT JOIN bots ON bots.id = bot `

// Requests lists the open Requests, oldest first.
func (r *Reader) Requests() ([]Request, error) {
	return all(r, (*Request).columns, selectRequests+`ORDER BY requests.id`)
}
