package bots

import (
	"cmp"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// Selectors lists what the Agent lets the person choose for a Thread, which need not have begun, with the values
// that its next Turn would use. They are those of the Bot's own Agent, even while a stand-in answers.
func (t *Threads) Selectors(bot store.Bot, thread store.Thread) []agents.Selector {
	return t.config.selectors(bot, thread)
}

func (c *Config) selectors(bot store.Bot, thread store.Thread) []agents.Selector {
	info, _ := c.Roster.Agent(bot.Agent) // one that is gone offers nothing
	selectors := c.Crew.Live(thread.ID).Selectors
	if selectors == nil || thread.HasSubstitute() {
		selectors = info.Selectors
	} else if info.Endpoint.URL != "" {
		selectors = withProbedModels(selectors, info.Selectors)
	}
	selectors = slices.Clone(selectors)
	selection := thread.Selection.Or(bot.Selection)
	for i, selector := range selectors {
		selectors[i].Current = selector.Meant(cmp.Or(*selection.Field(selector.Kind), selector.Current))
	}
	return selectors
}

func indexOfKind(selectors []agents.Selector, kind choices.Kind) int {
	return slices.IndexFunc(selectors, func(selector agents.Selector) bool { return selector.Kind == kind })
}

// withProbedModels adds the models that a probe has found since a Thread's process started. Choosing one of them
// starts a new process.
func withProbedModels(live, probed []agents.Selector) []agents.Selector {
	liveAt, probedAt := indexOfKind(live, choices.Model), indexOfKind(probed, choices.Model)
	if liveAt < 0 || probedAt < 0 {
		return live
	}
	merged := slices.Clone(live)
	models := &merged[liveAt]
	models.Choices = slices.Clone(models.Choices)
	for _, choice := range probed[probedAt].Choices {
		if _, offered := models.Choice(choice.Value); !offered {
			models.Choices = append(models.Choices, choice)
		}
	}
	return merged
}

// TidySelection reads the choices that have been typed for a new Bot on that Agent.
func (b *Bots) TidySelection(agent string, typed choices.Selection) (choices.Selection, error) {
	return b.config.tidySelection(store.Bot{Agent: agent}, "", typed)
}

// tidySelection takes a choice by its value or its name, in any case. A value that is not on offer is kept, since
// the offer depends on the folder, the account and the model; the Agent has the last word.
func (c *Config) tidySelection(bot store.Bot, thread string, typed choices.Selection) (choices.Selection, error) {
	info, _ := c.Roster.Agent(bot.Agent) // one that is gone offers nothing
	stored, _ := c.Store.Thread(thread)  // one that has not begun has no process
	selectors := c.selectors(bot, store.Thread{ID: thread, Substitute: stored.Substitute})
	selection := typed
	for _, kind := range choices.Kinds {
		value := selection.Field(kind)
		*value = plain.OneLine(*value)
		offered := indexOfKind(selectors, kind)
		switch {
		case *value == "":
		case offered >= 0:
			*value = selectors[offered].Meant(*value)
		case info.Readiness == agents.Ready && kind == choices.Mode:
			return typed, i18n.Errorf("%s has no modes.", info.Name)
		case info.Readiness == agents.Ready && kind == choices.Trust:
			return typed, i18n.Errorf("%s has no setting for trust.", info.Name)
		}
	}
	selection.Trust = strings.ToLower(selection.Trust)
	if !slices.Contains([]string{"", choices.Trusted, choices.Untrusted}, selection.Trust) {
		return typed, i18n.Errorf("Trust is either “%s” or “%s”.", choices.Trusted, choices.Untrusted)
	}
	return selection, nil
}
