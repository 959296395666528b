package store

import (
	"cmp"
	"database/sql"
	"errors"
	"strings"

	"omacrew/agents/choices"

	"github.com/mattn/go-sqlite3"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// ErrNameTaken says that another Bot has that name, give or take case and spacing.
var ErrNameTaken = errors.New("name taken")

// Bot is a teammate.
type Bot struct {
	ID           string
	Name         string
	Agent        string
	Instructions string
	// Selection holds the defaults of its Threads.
	choices.Selection
	// Folder is where its new Threads work. Empty means the Shared Workspace.
	Folder string
	// Avatar is the seed that its avatar is drawn from, or the name of its picture if it has one. A picture
	// stays for as long as Avatar does, and a new Bot with the same Avatar gets a copy.
	Avatar     string
	HasPicture bool
	Pinned     bool
	// HideThinking and HideTools affect what the window shows, not what is kept.
	HideThinking, HideTools bool
	ToolsOff                ToolGroups
	// Silent keeps back its notifications, and those of its Workers.
	Silent bool
	// HostTools offers it those of the person's own desktop.
	HostTools bool
	Reach
	// StandIn is the zero value for a Worker, which has that of its lead.
	StandIn StandIn
	// Worker means that another Bot has spawned it; see [Worker].
	Worker  bool
	Created Time
	// Members are those of a Group, with its lead first.
	Members []Bot
}

// HasHostTools reports whether the person has turned the Host tools on for it. No Worker has them.
func (b Bot) HasHostTools() bool { return b.HostTools && !b.Worker }

// SetAgent chooses the Bot's Agent. If that is another, its Selection and Sign-in are cleared, since each Agent has names
// of its own for those.
func (b *Bot) SetAgent(id string) {
	if !strings.EqualFold(strings.TrimSpace(id), b.Agent) {
		b.Agent, b.Selection, b.SignIn = id, choices.Selection{}, ""
	}
}

const botColumns = `bots.id, name, agent, model, mode, effort, trust, instructions, bots.folder, avatar, picture IS NOT NULL,
	bots.pinned, hide_thinking, hide_tools, tools_off, host_tools, bots.silent, name_key = bots.id, bots.created,
	stand_in, ` + reachColumns

func (b *Bot) columns() []any {
	return append([]any{
		&b.ID, &b.Name, &b.Agent, &b.Model, &b.Mode, &b.Effort, &b.Trust, &b.Instructions, &b.Folder,
		&b.Avatar, &b.HasPicture, &b.Pinned, &b.HideThinking, &b.HideTools, &b.ToolsOff, &b.HostTools, &b.Silent,
		&b.Worker, &b.Created, standInColumn{&b.StandIn},
	}, b.Reach.columns()...)
}

func nameKey(name string) string {
	return cases.Fold().String(norm.NFKC.String(strings.Join(strings.Fields(name), " ")))
}

func nameConflict(err error) error {
	var failure sqlite3.Error
	if errors.As(err, &failure) && failure.ExtendedCode == sqlite3.ErrConstraintUnique {
		return ErrNameTaken
	}
	return err
}

// insertBot fills in what the Bot gets by default. Key keeps its name apart from others.
func insertBot(tx *sql.Tx, bot *Bot, key string) error {
	bot.Avatar, bot.Created = cmp.Or(bot.Avatar, NewAvatar()), now()
	return nameConflict(tx.QueryRow(
		`INSERT INTO bots (avatar, id, name, name_key, agent, model, instructions, folder, pinned, hide_thinking, hide_tools, created,
			mode, effort, trust, tools_off, host_tools, silent, picture)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT picture FROM bots WHERE avatar = ?1)) RETURNING picture IS NOT NULL`,
		bot.Avatar,
		bot.ID,
		bot.Name,
		key,
		bot.Agent,
		bot.Model,
		bot.Instructions,
		bot.Folder,
		bot.Pinned,
		bot.HideThinking,
		bot.HideTools,
		bot.Created,
		bot.Mode,
		bot.Effort,
		bot.Trust,
		bot.ToolsOff,
		bot.HostTools,
		bot.Silent,
	).Scan(&bot.HasPicture))
}

// CreateBot stores a Bot and returns it with its id.
func (s *Store) CreateBot(bot Bot) (Bot, error) {
	bot.ID, bot.Worker = newID("bot_"), false
	err := s.writeDurably(func(tx *sql.Tx) error {
		if err := insertBot(tx, &bot, nameKey(bot.Name)); err != nil {
			return err
		}
		return errors.Join(putReach(tx, bot), putStandIn(tx, bot))
	})
	return bot, err
}

// UpdateBot stores what can change about a Bot, except its Agent, which takes [Store.ChangeAgent].
func (s *Store) UpdateBot(bot Bot) error {
	return s.writeDurably(func(tx *sql.Tx) error { return updateBot(tx, bot) })
}

func updateBot(tx *sql.Tx, bot Bot) error {
	if !bot.Worker {
		if err := errors.Join(putReach(tx, bot), putStandIn(tx, bot)); err != nil {
			return err
		}
	}
	return nameConflict(exec(
		tx,
		`UPDATE bots SET picture = iif(avatar = ?1, picture, NULL), avatar = ?1, name = ?,
		name_key = iif(name_key = id, id, ?), tools_off = ?, host_tools = ?, silent = ?,
		model = ?, instructions = ?, folder = ?, pinned = ?, hide_thinking = ?, hide_tools = ?, mode = ?, effort = ?, trust = ?
		WHERE id = ?`,
		bot.Avatar,
		bot.Name,
		nameKey(bot.Name),
		bot.ToolsOff,
		bot.HostTools,
		bot.Silent,
		bot.Model,
		bot.Instructions,
		bot.Folder,
		bot.Pinned,
		bot.HideThinking,
		bot.HideTools,
		bot.Mode,
		bot.Effort,
		bot.Trust,
		bot.ID,
	))
}

// NewAvatar returns a fresh seed.
func NewAvatar() string { return newID("") }

// SetPicture gives a Bot a PNG in place of its drawn avatar.
func (s *Store) SetPicture(bot string, png []byte) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE bots SET avatar = ?, picture = ? WHERE id = ?`, NewAvatar(), png, bot)
	})
}

// Picture returns the PNG that goes by that [Bot.Avatar].
func (r *Reader) Picture(avatar string) ([]byte, error) {
	return first(all(r, single[[]byte], `SELECT picture FROM bots WHERE avatar = ? AND picture IS NOT NULL`, avatar))
}

// Bot finds a Bot or a Group by its id, or else by its name in any case and spacing.
func (r *Reader) Bot(nameOrID string) (Bot, error) {
	bot, err := first(all(
		r,
		(*Bot).columns,
		`SELECT `+botColumns+` FROM bots WHERE id = ?1 OR name_key = ?2 ORDER BY id = ?1 DESC`,
		nameOrID,
		nameKey(nameOrID),
	))
	if err != nil {
		return bot, err
	}
	return bot, r.addMembers(&bot)
}

// BotSummary is a Bot with what is going on in its Threads.
type BotSummary struct {
	Bot
	// Activity is running if any Turn is, and otherwise as in the latest Thread.
	Activity
	// Gist and Updated are those of the latest Thread that is not archived, or else empty and the Bot's creation.
	Gist    string
	Updated Time
}

// BotSummaries lists the Bots: the pinned ones, then the rest, each with the most recently active first. The Workers
// that have not finished come last, oldest first.
func (r *Reader) BotSummaries() ([]BotSummary, error) { return r.summaries(`NOT ` + isGroup) }

// BotsAndGroups is [Reader.BotSummaries] with the Groups among the Bots.
func (r *Reader) BotsAndGroups() ([]BotSummary, error) {
	summaries, err := r.summaries(`TRUE`)
	for i := 0; err == nil && i < len(summaries); i++ {
		err = r.addMembers(&summaries[i].Bot)
	}
	return summaries, err
}

// summaries counts a member's Request for its Group, where it is shown.
func (r *Reader) summaries(condition string) ([]BotSummary, error) {
	return all(r, func(b *BotSummary) []any {
		return append(b.columns(), &b.State, &b.Waiting, &b.Unread, &b.Gist, &b.Updated)
	}, `
		SELECT `+botColumns+`,
			CASE WHEN bots.id IN (SELECT bot FROM turns JOIN threads ON threads.id = thread WHERE state = 'running') THEN 'running'
			ELSE coalesce((SELECT state FROM turns WHERE thread = latest.id ORDER BY id DESC LIMIT 1), '') END,
			bots.id IN (SELECT shown.bot FROM requests JOIN threads ON threads.id = thread
				JOIN threads AS shown ON shown.id = coalesce(threads.within, threads.id)),
			EXISTS (SELECT 1 FROM threads INDEXED BY threads_unread WHERE bot = bots.id AND unread),
			coalesce(nullif(latest.last_line, ''), latest.title, ''), coalesce(latest.updated, bots.created)
		FROM bots LEFT JOIN threads AS latest
			ON latest.id = (SELECT id FROM threads WHERE bot = bots.id AND NOT archived AND within IS NULL
				ORDER BY updated DESC, rowid DESC LIMIT 1)
		WHERE (name_key != bots.id OR bots.id IN (SELECT bot FROM workers WHERE state = 'working')) AND `+condition+`
		ORDER BY iif(name_key = bots.id, bots.rowid, 0), bots.pinned DESC, coalesce(latest.updated, bots.created) DESC, bots.rowid DESC`)
}
