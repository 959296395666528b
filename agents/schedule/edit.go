package schedule

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"omacrew/agents"
	"omacrew/agents/grant"
	"omacrew/agents/team"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// The limits of Schedules. Lengths are in characters, and MaxPerBot counts those with a run left.
const (
	MaxPerBot  = 50
	maxName    = 80
	maxText    = team.MaxMailLength
	maxCommand = 2000
)

// Draft is what the person or a Bot says of a Schedule. The fields are those of [store.Schedule].
type Draft struct {
	// Bot is a name or an id. An empty Name is taken from the Text.
	Bot, Name, Text string
	Timing          store.Timing
	OneThread       bool
	Thread          string
	Command, Folder string
	// Keep is nil for the default, or in an edit for what the Schedule has.
	Keep *int
}

// Add makes a Schedule of the person's. Its command runs without a Request, so giving one is a grant.
func (s *Service) Add(actor grant.Actor, draft Draft) (store.Schedule, error) {
	if err := actor.MayGrantIf(tidy(draft.Command) != ""); err != nil {
		return store.Schedule{}, err
	}
	return s.add(draft, nil)
}

// add takes the Caller that has made the Draft, or nil for the person.
func (s *Service) add(draft Draft, caller *agents.Caller) (schedule store.Schedule, err error) {
	bot, err := s.store.FindBotOrGroup(draft.Bot)
	if err != nil {
		return schedule, err
	}
	if bot.Worker {
		return schedule, i18n.Errorf("A Worker cannot have a Schedule.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	schedule, err = s.apply(store.Schedule{Bot: bot.ID, BotName: bot.Name, Keep: DefaultKeep}, draft)
	if err != nil {
		return schedule, err
	}
	var ask *store.Request
	if caller != nil {
		ask, err = s.vet(&schedule, bot, caller.Thread)
		if err != nil {
			return schedule, err
		}
	}
	id, err := s.store.AddSchedule(schedule, ask)
	if err != nil {
		return schedule, err
	}
	if ask != nil {
		s.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: bot.ID, Thread: ask.Thread})
	}
	s.announce()
	s.nudge()
	return s.store.Schedule(id)
}

// Edit changes all but the Bot. A command that the person has changed is their own, and needs no approval.
func (s *Service) Edit(actor grant.Actor, id int64, draft Draft) error {
	defer s.history.due.Put(id)
	return s.change(id, func(old store.Schedule) error {
		if draft.OneThread {
			draft.Thread = cmp.Or(draft.Thread, old.Thread)
		}
		schedule, err := s.apply(old, draft)
		if err != nil {
			return err
		}
		if schedule.Command != old.Command {
			if err := actor.MayGrantIf(schedule.Command != ""); err != nil {
				return err
			}
			if old.Command != "" {
				schedule.Request = 0
			}
		}
		if schedule.Timing != old.Timing {
			schedule.UnapprovedTurns = 0
		}
		return s.store.SaveSchedule(schedule)
	})
}

// apply checks a Draft and writes it over a Schedule.
func (s *Service) apply(schedule store.Schedule, draft Draft) (_ store.Schedule, err error) {
	schedule.Text, schedule.Command = tidy(draft.Text), tidy(draft.Command)
	firstLine, _, _ := strings.Cut(schedule.Text, "\n")
	schedule.Name = strings.Join(strings.Fields(tidy(draft.Name)), " ")
	if schedule.Name == "" {
		schedule.Name = strings.Join(strings.Fields(firstLine), " ")
		if letters := []rune(schedule.Name); len(letters) > maxName/2 {
			schedule.Name = string(letters[:maxName/2]) + "…"
		}
	}
	switch {
	case schedule.Text == "":
		return schedule, i18n.Errorf("A Schedule needs a Message for the Bot.")
	case utf8.RuneCountInString(schedule.Text) > maxText:
		return schedule, i18n.Errorf("A Schedule’s Message can have at most %d characters.", maxText)
	case utf8.RuneCountInString(schedule.Name) > maxName:
		return schedule, i18n.Errorf("A Schedule’s name can have at most %d characters.", maxName)
	case utf8.RuneCountInString(schedule.Command) > maxCommand:
		return schedule, i18n.Errorf("A check command can have at most %d characters.", maxCommand)
	case strings.ContainsFunc(schedule.Command, isHidden): // the person must be able to read what they approve
		return schedule, i18n.Errorf("A check command cannot have invisible characters.")
	case schedule.Command != "" && tidy(draft.Folder) != "":
		return schedule, i18n.Errorf("A Schedule can check a command or a folder, not both.")
	}
	if err := s.checkMentions(schedule); err != nil {
		return schedule, err
	}
	if draft.Keep != nil {
		schedule.Keep = *draft.Keep
	}
	if err := checkKeep(schedule.Keep); err != nil {
		return schedule, err
	}
	if folder := tidy(draft.Folder); folder != schedule.Folder {
		schedule.Folder, err = resolveFolder(folder)
		if err != nil {
			return schedule, err
		}
	}
	schedule.Thread, schedule.OneThread = "", draft.OneThread || draft.Thread != ""
	if draft.Thread != "" {
		thread, err := s.store.FindThread(draft.Thread)
		if err != nil {
			return schedule, err
		}
		schedule.Thread = thread.ID
		if thread.Bot != schedule.Bot {
			return schedule, i18n.Errorf("Thread %s does not belong to %s.", thread.ID, schedule.BotName)
		}
	}
	if schedule.ID == 0 || draft.Timing != schedule.Timing {
		runs, err := Preview(draft.Timing, s.Now(), 1)
		if err != nil {
			return schedule, err
		}
		schedule.Timing, schedule.Next = draft.Timing, stamp(runs[0])
	}
	return schedule, s.admit(schedule)
}

func (s *Service) checkMentions(schedule store.Schedule) error {
	owner, err := s.store.Bot(schedule.Bot)
	if err != nil {
		return err
	}
	return s.config.Workspace.CheckMentions(owner, s.config.Workspace.DefaultFolder(owner), schedule.Text)
}

// admit holds a Bot to its limit, and refuses a second of the same, as a retried call would make.
func (s *Service) admit(schedule store.Schedule) error {
	others, err := s.store.Schedules(schedule.Bot)
	count := 0
	for _, other := range others {
		if other.ID == schedule.ID || other.Next == 0 || schedule.Next == 0 {
			continue
		}
		count++
		if count >= MaxPerBot {
			return i18n.Errorf("A Bot can have at most %d Schedules. Remove one first.", MaxPerBot)
		}
		if other.At.Local().Sub(schedule.At.Local()).Abs() < time.Minute {
			other.At = schedule.At
		}
		if other.Timing == schedule.Timing && other.Name == schedule.Name && other.Text == schedule.Text &&
			other.Command == schedule.Command && other.Folder == schedule.Folder {
			return i18n.Errorf("Schedule %d does that already.", other.ID)
		}
	}
	return err
}

func tidy(typed string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(typed, "\uFFFD"), "\x00", ""))
}

func isHidden(r rune) bool { return !unicode.IsGraphic(r) && r != '\n' && r != '\t' }

func resolveFolder(folder string) (string, error) {
	if folder == "" {
		return "", nil
	}
	if below, ok := strings.CutPrefix(folder+"/", "~/"); ok {
		home, _ := os.UserHomeDir() // without which it is not a full path
		folder = filepath.Join(home, below)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !filepath.IsAbs(folder) {
		return "", i18n.Errorf("“%s” is not the full path of a folder.", folder)
	}
	return filepath.Clean(folder), nil
}
