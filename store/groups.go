package store

import (
	"database/sql"
	"errors"
	"os"
	"slices"
	"strings"

	"omacrew/agents/mention"
	"omacrew/resources/i18n"
)

// A Group is stored as a [Bot] that has Members and no Agent, so that it has Threads, drafts and Schedules as any Bot does.

const (
	groupPrefix = "grp_"
	// isGroup is the condition for a row of bots.
	isGroup = `bots.id GLOB 'grp_*'`
)

// IsGroup tells the id of a Group from that of a Bot.
func IsGroup(id string) bool { return strings.HasPrefix(id, groupPrefix) }

// IsGroup reports whether it stands for a Group.
func (b Bot) IsGroup() bool { return IsGroup(b.ID) }

// Mentioned returns the Members that a text mentions, in its order, and the mentions that are nobody's.
func (b Bot) Mentioned(text string) (members []Bot, unknown []string) {
	var names []string
	for _, member := range b.Members {
		names = append(names, member.Name)
	}
	found := mention.Find(text, names)
	for _, index := range found.Members {
		members = append(members, b.Members[index])
	}
	return members, found.Unknown
}

// Answering returns the Members that would answer a text: those that it mentions, or else the lead.
func (b Bot) Answering(text string) []Bot {
	members, _ := b.Mentioned(text)
	if len(members) == 0 {
		return b.Members[:min(1, len(b.Members))]
	}
	return members
}

// HasFullAccess is for a Group too, of which any member may have it.
func (b Bot) HasFullAccess() bool {
	return b.FullAccess || slices.ContainsFunc(b.Members, Bot.HasFullAccess)
}

// Names joins those of some Bots with commas.
func Names(bots []Bot) string {
	var names []string
	for _, bot := range bots {
		names = append(names, bot.Name)
	}
	return strings.Join(names, i18n.T(", "))
}

func membersOf(from querier, group string) ([]Bot, error) {
	return query(from, (*Bot).columns,
		`SELECT `+botColumns+` FROM members JOIN bots ON bots.id = bot WHERE of_group = ? ORDER BY place`, group)
}

// addMembers fills in those of a Group, and does nothing for a Bot.
func (r *Reader) addMembers(bot *Bot) (err error) {
	if bot.IsGroup() {
		bot.Members, err = membersOf(r.reads, bot.ID)
	}
	return explain(r.Path(), err)
}

// Groups lists them by name.
func (r *Reader) Groups() ([]Bot, error) {
	groups, err := all(r, (*Bot).columns, `SELECT `+botColumns+` FROM bots WHERE `+isGroup+` ORDER BY name_key`)
	for i := 0; err == nil && i < len(groups); i++ {
		err = r.addMembers(&groups[i])
	}
	return groups, err
}

// FindGroup finds a Group by its name or id, as the person has typed that.
func (r *Reader) FindGroup(nameOrID string) (Bot, error) {
	group, err := r.Bot(nameOrID)
	if errors.Is(err, ErrNotFound) || err == nil && !group.IsGroup() {
		return Bot{}, i18n.Errorf("There is no Group named “%s”.", nameOrID)
	}
	return group, err
}

// CreateGroup stores a Group with its Members, and returns it with its id.
func (s *Store) CreateGroup(group Bot) (Bot, error) {
	group.ID = newID(groupPrefix)
	err := s.writeDurably(func(tx *sql.Tx) error {
		if err := insertBot(tx, &group, nameKey(group.Name)); err != nil {
			return err
		}
		return putMembers(tx, group)
	})
	return group, err
}

// UpdateGroup stores what can change about a Group. The Threads of members that it no longer has must not be at work.
func (s *Store) UpdateGroup(group Bot) error {
	var replays []string
	err := s.writeDurably(func(tx *sql.Tx) error {
		err := exec(tx, `UPDATE bots SET name = ?, name_key = ?, folder = ?, pinned = ?, silent = ?, hide_thinking = ?,
			hide_tools = ? WHERE id = ?`, group.Name, nameKey(group.Name), group.Folder, group.Pinned, group.Silent,
			group.HideThinking, group.HideTools, group.ID)
		if err != nil {
			return nameConflict(err)
		}
		if err := putMembers(tx, group); err != nil {
			return err
		}
		replays, err = s.releaseFormerMembers(tx)
		return err
	})
	for i := 0; err == nil && i < len(replays); i++ {
		err = os.RemoveAll(replays[i])
	}
	return err
}

func putMembers(tx *sql.Tx, group Bot) error {
	if _, err := tx.Exec(`DELETE FROM members WHERE of_group = ?`, group.ID); err != nil {
		return err
	}
	for place, member := range group.Members {
		err := exec(tx, `INSERT INTO members SELECT ?, id, ? FROM bots WHERE id = ?`, group.ID, place, member.ID)
		if err != nil {
			return err
		}
	}
	return nil
}

// leaveGroups takes a Bot that is about to be deleted out of all.
func (s *Store) leaveGroups(tx *sql.Tx, bot string) error {
	if IsGroup(bot) {
		return nil
	}
	if _, err := tx.Exec(`DELETE FROM members WHERE bot = ?`, bot); err != nil {
		return err
	}
	_, err := s.releaseFormerMembers(tx)
	return err
}

// releaseFormerMembers passes the hidden Threads of Bots that have left a Group to that Group, so that their words and
// Changes stay. It returns the folders of their replays, which do not.
func (s *Store) releaseFormerMembers(tx *sql.Tx) (replays []string, err error) {
	former, err := query(tx, func(t *Thread) []any { return []any{&t.ID, &t.Bot} },
		`SELECT own.id, own.bot FROM threads AS own INDEXED BY threads_within
		JOIN threads AS shared ON shared.id = own.within WHERE own.within IS NOT NULL AND own.bot != shared.bot
		AND NOT EXISTS (SELECT 1 FROM members WHERE of_group = shared.bot AND bot = own.bot)`)
	if err != nil {
		return nil, err
	}
	for _, thread := range former {
		replays = append(replays, s.replayDir(thread.Bot, thread.ID))
		for _, statement := range []string{
			`DELETE FROM frames WHERE entry IN (SELECT id FROM entries WHERE thread = ?1)`,
			`UPDATE messages SET permit = NULL WHERE thread = ?1 AND turn = 0`, // or it would go with its Request
			`DELETE FROM left_sessions WHERE thread = ?1`,
			`DELETE FROM requests WHERE thread = ?1`,
			`DELETE FROM correspondents WHERE ?1 IN (thread, peer)`,
			`UPDATE schedules SET thread = NULL WHERE thread = ?1`,
			`UPDATE threads SET (left_name, left_full_access) = (SELECT name, full_access FROM bots WHERE id = threads.bot),
				bot = (SELECT bot FROM threads AS shared WHERE shared.id = threads.within),
				limit_reset = 0, carry_on = 0, substitute = '', substitute_until = 0, ` + noNativeSession + ` WHERE id = ?1`,
		} {
			if _, err := tx.Exec(statement, thread.ID); err != nil {
				return nil, err
			}
		}
	}
	return replays, nil
}
