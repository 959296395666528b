package eca

import (
	"cmp"
	"encoding/json"
	"slices"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/resources/i18n"
)

// offers is what ECA has told of its models, agents and variants, and of the work with which it starts.
type offers struct {
	models, modes, variants []string
	// defaults are what a prompt gets that names nothing.
	defaults choices.Selection
	// variantsOf is the model that the variants belong to.
	variantsOf string
	// toldVariants are the last that ECA told for no chat in particular. Its next such update has only what differs.
	toldVariants []string

	tasks  []task
	synced bool
}

func (o *offers) progressed(t task) {
	o.tasks = slices.DeleteFunc(o.tasks, func(running task) bool { return running.TaskID == t.TaskID })
	if t.Type == "start" {
		o.tasks = append(o.tasks, t)
	} else if t.TaskID == "models" {
		o.synced = true
	}
}

// complete reports whether the lists are whole. ECA may send them early, and again once plugins have added agents.
func (o *offers) complete() bool {
	return (o.synced || len(o.models) > 0) && !slices.ContainsFunc(o.tasks, func(t task) bool {
		return t.TaskID == "models" || t.TaskID == "plugins"
	})
}

// patch returns the values that the update selects.
func (o *offers) patch(update configUpdate) choices.Selection {
	chat := update.Chat
	for list, sent := range map[*[]string][]string{&o.models: chat.Models, &o.modes: chat.Agents,
		&o.variants: chat.Variants} {
		if sent != nil {
			*list = sent
		}
	}
	if update.ChatID == "" && chat.Variants != nil {
		o.toldVariants, o.variantsOf = chat.Variants, "" // unless it names their model, that has to be asked
	}
	if update.ChatID == "" && chat.SelectModel != "" {
		o.variants = o.toldVariants
	}
	selected := choices.Selection{Model: chat.SelectModel, Mode: chat.SelectAgent}
	if chat.SelectVariant != nil {
		_ = json.Unmarshal(chat.SelectVariant, &selected.Effort) // null leaves it empty
		o.defaults.Effort = ""
	}
	if chat.SelectTrust != nil {
		selected.Trust = choices.Untrusted
		if *chat.SelectTrust {
			selected.Trust = choices.Trusted
		}
	}
	o.defaults, o.variantsOf = selected.Or(o.defaults), cmp.Or(selected.Model, o.variantsOf)
	return selected
}

// current is what a prompt would run with.
func (o *offers) current(wanted choices.Selection) choices.Selection {
	if !slices.Contains(o.variants, wanted.Effort) {
		wanted.Effort = ""
	}
	return wanted.Or(o.defaults).Or(choices.Selection{Trust: choices.Untrusted})
}

func (o *offers) selectors(wanted choices.Selection) (selectors []agents.Selector) {
	current := o.current(wanted)
	add := func(kind choices.Kind, values []string) {
		selector := agents.Selector{Kind: kind, Current: *current.Field(kind)}
		for _, value := range values {
			choice := agents.Choice{Value: value, Name: value}
			if kind == choices.Mode {
				choice.Description = describeMode(value)
			}
			selector.Choices = append(selector.Choices, choice)
		}
		if len(values) > 0 {
			selectors = append(selectors, selector)
		}
	}
	add(choices.Model, o.models)
	add(choices.Mode, o.modes)
	add(choices.Effort, o.variants)
	return append(selectors, agents.Selector{Kind: choices.Trust, Current: current.Trust, Choices: []agents.Choice{
		{Value: choices.Untrusted, Name: i18n.T("Ask"), Description: i18n.T("ECA asks as its configuration says.")},
		{
			Value:       choices.Trusted,
			Name:        i18n.T("Trusted"),
			Description: i18n.T("Whatever ECA would ask about is approved. Its deny rules still hold."),
			Unasked:     true,
		},
	}})
}

// describeMode knows the two that ECA comes with, since ECA gives only names.
func describeMode(name string) string {
	return map[string]string{
		"code": i18n.T("Reads and changes files, and runs commands."),
		"plan": i18n.T("Looks around and proposes a plan, without changing files."),
	}[name]
}
