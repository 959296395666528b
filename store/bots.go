package store

import (
	"database/sql"
	"errors"
	"os"
	"strings"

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
	Model        string
	Instructions string
	Created      Time
}

const botColumns = `bots.id, name, agent, model, instructions, bots.created`

func (b *Bot) columns() []any {
	return []any{&b.ID, &b.Name, &b.Agent, &b.Model, &b.Instructions, &b.Created}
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

// CreateBot stores a Bot and returns it with its id.
func (s *Store) CreateBot(bot Bot) (Bot, error) {
	bot.ID, bot.Created = newID("bot_"), now()
	return bot, s.writeDurably(func(tx *sql.Tx) error {
		return nameConflict(exec(tx,
			`INSERT INTO bots (id, name, name_key, agent, model, instructions, created) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			bot.ID, bot.Name, nameKey(bot.Name), bot.Agent, bot.Model, bot.Instructions, bot.Created))
	})
}

// UpdateBot stores what can change about a Bot, which excludes its Agent.
func (s *Store) UpdateBot(bot Bot) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return nameConflict(exec(tx, `UPDATE bots SET name = ?, name_key = ?, model = ?, instructions = ? WHERE id = ?`,
			bot.Name, nameKey(bot.Name), bot.Model, bot.Instructions, bot.ID))
	})
}

// DeleteBot removes a Bot with its Threads and their attachments.
func (s *Store) DeleteBot(id string) error {
	var threads []string
	err := s.writeDurably(func(tx *sql.Tx) (err error) {
		if threads, err = query(tx, single[string], `SELECT id FROM threads WHERE bot = ?`, id); err != nil {
			return err
		}
		return exec(tx, `DELETE FROM bots WHERE id = ?`, id)
	})
	if err != nil {
		return err
	}
	for _, thread := range threads {
		err = errors.Join(err, os.RemoveAll(s.attachmentDir(thread)))
	}
	return err
}

// Bot finds a Bot by its id, or else by its name in any case and spacing.
func (r *Reader) Bot(nameOrID string) (Bot, error) {
	return first(all(r, (*Bot).columns,
		`SELECT `+botColumns+` FROM bots WHERE id = ?1 OR name_key = ?2 ORDER BY id = ?1 DESC`, nameOrID, nameKey(nameOrID)))
}

// BotSummary is a Bot with what is going on in its Threads.
type BotSummary struct {
	Bot
	// Activity is running if any Turn is, and otherwise as in the latest Thread.
	Activity
}

// BotSummaries lists the Bots, the most recently active first.
func (r *Reader) BotSummaries() ([]BotSummary, error) {
	return all(r, func(b *BotSummary) []any { return append(b.columns(), &b.State, &b.Waiting) }, `
		SELECT `+botColumns+`,
			CASE WHEN bots.id IN (SELECT bot FROM turns JOIN threads ON threads.id = thread WHERE state = 'running') THEN 'running'
			ELSE coalesce((SELECT state FROM turns WHERE thread = latest.id ORDER BY id DESC LIMIT 1), '') END,
			bots.id IN (SELECT bot FROM requests JOIN threads ON threads.id = thread)
		FROM bots LEFT JOIN threads AS latest
			ON latest.id = (SELECT id FROM threads WHERE bot = bots.id ORDER BY updated DESC, rowid DESC LIMIT 1)
		ORDER BY coalesce(latest.updated, bots.created) DESC, bots.rowid DESC`)
}
