package acp

import (
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

// selectorState brings the session's selectors into line with what is wanted, one call at a time.
type selectorState struct {
	offers map[choices.Kind]offer
	// tried has the values that were last sent. An Agent may report another for one, as for an alias.
	wanted, tried choices.Selection
	// refused has the Agent's words on a tried value that it would not take.
	refused  map[choices.Kind]string
	choosing bool
}

// offer is a selector, with its id if it is a config option. Otherwise the older call for modes or models sets it.
type offer struct {
	agents.Selector
	option sdk.SessionConfigId
}

var categories = map[sdk.SessionConfigOptionCategory]choices.Kind{
	sdk.SessionConfigOptionCategoryModel: choices.Model, sdk.SessionConfigOptionCategoryMode: choices.Mode,
	sdk.SessionConfigOptionCategoryThoughtLevel: choices.Effort,
}

func (s *session) readOffers(result opened) {
	if modes := result.Modes; modes != nil {
		selector := agents.Selector{Kind: choices.Mode, Current: string(modes.CurrentModeId)}
		for _, mode := range modes.AvailableModes {
			selector.Choices = append(
				selector.Choices,
				agents.Choice{Value: string(mode.Id), Name: mode.Name, Description: text(mode.Description)},
			)
		}
		s.offers[choices.Mode] = offer{Selector: selector}
	}
	if models := result.Models; models != nil {
		selector := agents.Selector{Kind: choices.Model, Current: models.CurrentModelID}
		for _, model := range models.AvailableModels {
			selector.Choices = append(
				selector.Choices,
				agents.Choice{Value: model.ModelID, Name: model.Name, Description: model.Description},
			)
		}
		s.offers[choices.Model] = offer{Selector: selector}
	}
	s.readOptions(result.ConfigOptions)
}

// readOptions takes the whole list of config options. The first of a category counts.
func (s *session) readOptions(options []sdk.SessionConfigOption) {
	for kind, offer := range s.offers {
		if offer.option != "" {
			delete(s.offers, kind)
		}
	}
	for _, option := range slices.Backward(options) {
		if option.Select == nil || option.Select.Category == nil || categories[*option.Select.Category] == "" {
			continue
		}
		var values []sdk.SessionConfigSelectOption
		groupOf := map[sdk.SessionConfigValueId]string{}
		if plain := option.Select.Options.Ungrouped; plain != nil {
			values = *plain
		} else if groups := option.Select.Options.Grouped; groups != nil {
			for _, group := range *groups {
				values = append(values, group.Options...)
				for _, value := range group.Options {
					groupOf[value.Value] = group.Name
				}
			}
		}
		selector := agents.Selector{
			Kind:    categories[*option.Select.Category],
			Current: string(option.Select.CurrentValue),
		}
		for _, value := range values {
			selector.Choices = append(selector.Choices, agents.Choice{
				Value: string(
					value.Value,
				),
				Name:        value.Name,
				Description: text(value.Description),
				Group:       groupOf[value.Value],
			})
		}
		s.offers[selector.Kind] = offer{selector, option.Select.Id}
	}
	s.Emit(agents.Offered{Selectors: s.selectors()})
}

func (s *session) selectors() []agents.Selector {
	selectors := []agents.Selector{}
	for _, kind := range choices.Kinds {
		if selector := s.offers[kind].Selector; len(selector.Choices) > 0 {
			selector.Choices = slices.Clone(selector.Choices)
			for i, choice := range selector.Choices {
				selector.Choices[i].Unasked = kind == choices.Mode &&
					slices.Contains(s.driver.unaskedModes, choice.Value)
			}
			selectors = append(selectors, selector)
		}
	}
	if s.launch.trust != nil {
		selectors = append(selectors, *s.launch.trust)
	}
	return selectors
}

func (s *session) setCurrent(kind choices.Kind, value string) {
	if offer, ok := s.offers[kind]; ok {
		offer.Current = value
		s.offers[kind] = offer
		s.Emit(agents.Offered{Selectors: s.selectors()})
	}
}

// noticeSwitch runs an update, and tells of a mode or a model that the Agent has changed in the course of its work.
// One that it changes while it rests is set again before the next prompt.
func (s *session) noticeSwitch(update func()) {
	before := choices.Selection{Model: s.offers[choices.Model].Current, Mode: s.offers[choices.Mode].Current}
	update()
	for _, kind := range []choices.Kind{choices.Model, choices.Mode} {
		switch now := s.offers[kind].Current; {
		case now == *before.Field(kind) || now == "" || s.choosing:
		case s.turn != nil && s.turn.sent:
			*s.wanted.Field(kind), *s.tried.Field(kind) = now, now
			delete(s.refused, kind)
			s.Emit(agents.Switched{Kind: kind, Value: now})
		default:
			*s.tried.Field(kind) = ""
		}
	}
}

// choose sends the next value that is wanted, and reports whether there is none left.
func (s *session) choose() (settled bool) {
	for _, kind := range []choices.Kind{choices.Model, choices.Mode, choices.Effort} {
		value, tried := *s.wanted.Field(kind), s.tried.Field(kind)
		if s.choosing || value == "" || value == *tried {
			continue
		}
		*tried = value
		delete(s.refused, kind)
		switch offer, offered := s.offers[kind]; {
		case !offered && kind != choices.Effort: // efforts come and go with the model
			s.refuse(kind, value, i18n.Sprintf("%s offers no such choice.", s.driver.name))
		case offered && value != offer.Current:
			s.set(offer, value)
		}
	}
	return !s.choosing
}

type setModelRequest struct {
	Session sdk.SessionId `json:"sessionId"`
	Model   string        `json:"modelId"`
}

func (s *session) set(offer offer, value string) {
	s.choosing = true
	done := func(result opened, err *jsonrpc.Error) {
		s.choosing = false
		switch {
		case err != nil && offer.Kind == choices.Effort:
			s.Emit(
				agents.Notice{
					Text:    i18n.Sprintf("This model does not take the effort “%s”.", value),
					Details: err.Error(),
				},
			)
		case err != nil:
			var values []string
			for _, choice := range offer.Choices {
				values = append(values, choice.Value)
			}
			s.refuse(offer.Kind, value, err.Error()+"\n\n"+i18n.Sprintf("It has: %s", strings.Join(values, ", ")))
		case result.ConfigOptions != nil:
			s.readOptions(result.ConfigOptions)
			// A value that is not on offer may be an alias of the one that comes back.
			_, exact := offer.Choice(value)
			if exact && offer.Kind == choices.Mode && s.offers[choices.Mode].Current != value {
				s.refuse(choices.Mode, value, i18n.Sprintf("Its mode is “%s”.", s.offers[choices.Mode].Current))
			}
		default:
			s.setCurrent(offer.Kind, value)
		}
		if offer.Kind == choices.Model {
			s.tried.Mode, s.tried.Effort = "", "" // which a new model may have reset
		}
		s.advance()
	}
	switch {
	case offer.option != "":
		jsonrpc.Call(
			s.rpc,
			"session/set_config_option",
			sdk.SetSessionConfigOptionValueId{
				SessionId: s.id,
				ConfigId:  offer.option,
				Value:     sdk.SessionConfigValueId(value),
			},
			done,
		)
	case offer.Kind == choices.Mode:
		jsonrpc.Call(
			s.rpc,
			"session/set_mode",
			sdk.SetSessionModeRequest{SessionId: s.id, ModeId: sdk.SessionModeId(value)},
			done,
		)
	default:
		jsonrpc.Call(s.rpc, "session/set_model", setModelRequest{s.id, value}, done)
	}
}

// refuse fails the next prompt. One that has been sent cannot be taken back, so the person is warned.
func (s *session) refuse(kind choices.Kind, value, details string) {
	s.refused[kind] = details
	if s.turn != nil && s.turn.sent {
		s.Emit(agents.Notice{
			Text: i18n.Sprintf(
				"%s did not switch to “%s”, so this Turn goes on as before.", s.driver.name, value,
			),
			Details: details,
			Warning: true,
		})
	}
}

// refusal is why no prompt may be sent, if there is a reason. The value is tried again for the next.
func (s *session) refusal() *agents.Failure {
	for kind, summary := range map[choices.Kind]string{
		choices.Model: i18n.Sprintf("%s does not take the model “%s”.", s.driver.name, s.wanted.Model),
		choices.Mode:  i18n.Sprintf("%s does not take the mode “%s”.", s.driver.name, s.wanted.Mode),
	} {
		if details, refused := s.refused[kind]; refused {
			*s.tried.Field(kind) = ""
			return &agents.Failure{Summary: summary, Details: details}
		}
	}
	return nil
}
