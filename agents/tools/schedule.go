package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/agents/schedule"
	"omacrew/store"
)

type scheduleInput struct {
	Action, ID, Name, Text string
	schedule.When
	ThisThread   bool   `json:"this_thread"`
	CheckCommand string `json:"check_command"`
	CheckFolder  string `json:"check_folder"`
}

func (s *Server) scheduleTool() tool {
	return plainTool(store.ScheduleTools, "schedule", changes,
		"Have text sent to you later or repeatedly. Add with one of at, in, every or cron. "+
			"With a check, a run is skipped at no cost unless that finds a change.",
		object(fields{
			"action":        {Type: "string", Enum: []string{"add", "list", "pause", "resume", "run", "remove"}},
			"id":            text(""),
			"name":          text(""),
			"text":          text("all that a new Thread needs to know"),
			"at":            text("tomorrow 9am; with every, the first"),
			"in":            text("10m, 2h, 3d"),
			"every":         text("from 1m; weekdays at 8:30"),
			"cron":          text("0 9 * * 1-5"),
			"zone":          text("IANA, if not the person's"),
			"this_thread":   {Type: "boolean", Description: "run here instead"},
			"check_command": text("quick, in your default folder; its output is compared. Needs approval"),
			"check_folder":  text("full path; its files are compared"),
		}, "action"),
		func(_ context.Context, caller agents.Caller, input scheduleInput) (words string, err error) {
			switch input.Action {
			case "list":
				words, err = s.listSchedules(caller)
			case "add":
				words, err = s.addSchedule(caller, input)
			case "pause", "resume", "run", "remove":
				words, err = s.changeSchedule(caller, input)
			default:
				err = errors.New("The action must be add, list, pause, resume, run or remove.")
			}
			if err != nil {
				return "", fmt.Errorf("Nothing was done. %w", err)
			}
			return words, nil
		})
}

func (s *Server) addSchedule(caller agents.Caller, input scheduleInput) (string, error) {
	timing, err := input.Timing(s.Schedules.Now())
	if err != nil {
		return "", fmt.Errorf("%w %s", err, s.timeNow())
	}
	added, err := s.Schedules.AddAs(caller, schedule.Draft{
		Name:      input.Name,
		Text:      input.Text,
		Timing:    timing,
		OneThread: input.ThisThread,
		Command:   input.CheckCommand,
		Folder:    input.CheckFolder,
	})
	if err != nil {
		return "", fmt.Errorf("%w %s", err, s.timeNow())
	}
	words := "Added. " + s.timeNow() + "\n" + s.scheduleLine(added)
	if added.Request != 0 {
		words += "\nThe person has been asked. It runs once they approve, and is removed if they reject. Do not wait for that."
	}
	return words, nil
}

func (s *Server) changeSchedule(caller agents.Caller, input scheduleInput) (string, error) {
	id, err := s.Schedules.ActAs(caller, input.Action, cmp.Or(input.ID, input.Name))
	if err != nil || input.Action == "remove" {
		return "Removed.", err
	}
	changed, err := s.Store.Schedule(id)
	return "Done.\n" + s.scheduleLine(changed), err
}

func (s *Server) listSchedules(caller agents.Caller) (string, error) {
	schedules, err := s.Store.Schedules(caller.Bot)
	var list strings.Builder
	for _, listed := range schedules {
		fmt.Fprintf(&list, "\n%s Text: %.300q", s.scheduleLine(listed), listed.Text)
	}
	return s.timeNow() + cmp.Or(list.String(), " You have no Schedules."), err
}

// timeNow is for a model, which seldom knows it.
func (s *Server) timeNow() string {
	return "It is now " + s.Schedules.Now().Format("Monday "+time.RFC3339) + "."
}

func (s *Server) scheduleLine(of store.Schedule) string {
	line := fmt.Sprintf(
		"- id %d, %q: %s. %s.", of.ID, of.Name, schedule.Rhythm(of.Timing), schedule.Upcoming(of, s.Schedules.Now()),
	)
	if check := of.Command + of.Folder; check != "" {
		line += fmt.Sprintf(" Check: %.200q.", check)
	}
	if of.Last != "" {
		line += fmt.Sprintf(" Last run: %s.", of.Last)
	}
	return line
}
