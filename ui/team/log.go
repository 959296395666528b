package team

import (
	"strconv"

	"omacrew/store"
	"omacrew/ui/view"
)

func actionLog(actions []store.Action) []view.Section {
	if len(actions) == 0 {
		return nil
	}
	return []view.Section{{Lines: view.Each(actions, func(action store.Action) view.Line {
		return view.Line{Key: strconv.FormatInt(action.ID, 10), Look: view.Look{
			Title: action.Action, Text: view.Dotted(action.BotName, action.Reason), Aside: view.When(action.Created),
		}}
	})}}
}
