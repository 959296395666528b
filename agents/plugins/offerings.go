package plugins

import (
	"slices"

	"omacrew/agents/plugins/accounts"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Kind tells apart what a Bot can be given. The person may type it before a name, as in “skill:notes”.
type Kind string

// The kinds.
const (
	ServerKind  Kind = "server"
	ServiceKind Kind = "service"
	SkillKind   Kind = "skill"
)

// Offering is an MCP server, a service of an account or a Skill, as something that a Bot can be given.
type Offering struct {
	// Key stands for it in a [store.PluginChoice].
	Key  string
	Kind Kind
	Name string
	// About is the name of a service's account, or the description of a Skill.
	About string
	// Off means that it is switched off, so that even a Bot which has it is not offered it.
	Off bool
	// Tools can be chosen one by one.
	Tools []Tool

	// aliases are further names that the person may type.
	aliases []string
}

// Tool is one of an Offering.
type Tool struct{ Name, Description string }

// Offerings are all that there were at one moment: the servers, the services and then the Skills.
type Offerings []Offering

// Offerings never waits.
func (s *Service) Offerings() (all Offerings) {
	tools := map[string][]Tool{}
	s.mu.Lock()
	for _, from := range s.sources {
		tools[from.ID] = from.choosableTools()
		if from.account == "" {
			all = append(all, Offering{
				Key: from.ID, Kind: ServerKind, Name: from.Name, Off: from.Disabled, Tools: tools[from.ID],
			})
		}
	}
	s.mu.Unlock()
	for _, connected := range s.config.Accounts.Connected() {
		all = append(all, serviceOffering(connected, tools[connected.Key()]))
	}
	for _, skill := range s.config.Skills.Listed() {
		all = append(all, Offering{
			Key: skill.Key, Kind: SkillKind, Name: skill.Name, About: skill.Description, Off: !skill.Enabled,
		})
	}
	return all
}

// choosableTools has the reader of its resources too. The Service's mutex must be held.
func (s *source) choosableTools() (tools []Tool) {
	for _, tool := range s.tools.offered {
		tools = append(tools, Tool{tool.Name, tool.Description})
	}
	if s.catalog.HasResources {
		tools = withOurTool(tools, Tool{resourceTool, i18n.T("Read the server’s resources")})
	}
	return tools
}

// withOurTool adds none if the server has a tool of that name. One choice then covers both.
func withOurTool(tools []Tool, ours Tool) []Tool {
	if slices.ContainsFunc(tools, func(tool Tool) bool { return tool.Name == ours.Name }) {
		return tools
	}
	return append(tools, ours)
}

func serviceOffering(connected accounts.Connected, tools []Tool) Offering {
	if connected.Service.REST.Base != "" {
		tools = withOurTool(tools, Tool{requestTool, i18n.T("Make any request to the service’s API")})
	}
	return Offering{
		Key: connected.Key(), Kind: ServiceKind, Name: connected.Name(), About: connected.Account.Name, Tools: tools,
		aliases: []string{connected.Service.ID, connected.Service.Name},
	}
}

// SpellOut turns the choice of all into the list of what there is now, and returns any other as it is.
func (all Offerings) SpellOut(choice store.PluginChoice) store.PluginChoice {
	if choice != nil {
		return choice
	}
	listed := store.PluginChoice{}
	for _, offering := range all {
		listed = append(listed, offering.Key)
	}
	return listed
}

// Set returns a list with the whole of an Offering, or with nothing of it.
func (all Offerings) Set(choice store.PluginChoice, key string, on bool) store.PluginChoice {
	if on {
		return all.SpellOut(choice).With(key)
	}
	return all.SpellOut(choice).Without(key)
}

// SetTool returns a list with or without one tool. With the last that it lacked, it has the whole Offering.
func (all Offerings) SetTool(choice store.PluginChoice, of Offering, name string, on bool) store.PluginChoice {
	changed := all.Set(choice, of.Key, false)
	for _, tool := range of.Tools {
		if tool.Name == name && on || tool.Name != name && choice.HasTool(of.Key, tool.Name) {
			changed = changed.WithTool(of.Key, tool.Name)
		}
	}
	if on && len(changed.Tools(of.Key)) == len(of.Tools) {
		return changed.With(of.Key)
	}
	return changed
}
