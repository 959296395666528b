package roster

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"omacrew/agents"
	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/resources/userpath"
)

// Whoever chooses an Agent's program or its model server decides what its Bots do, so those changes are grants.

// agentID is compiled on first need, since that takes milliseconds.
var agentID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pN ._+-]{0,39}$`) })

// AddAgent adds an ACP program under a name that is also its id, and probes it. Adding a name again changes its
// command.
func (r *Roster) AddAgent(ctx context.Context, actor grant.Actor, name string, command []string) (Info, error) {
	if err := actor.MayGrant(); err != nil {
		return Info{}, err
	}
	name = plain.OneLine(name)
	if !agentID().MatchString(name) {
		return Info{}, i18n.Errorf("An Agent’s name has up to 40 letters, digits, spaces, dots and dashes.")
	}
	if len(command) == 0 || strings.TrimSpace(command[0]) == "" {
		return Info{}, i18n.Errorf("An Agent needs a command.")
	}
	if former, found := r.find(name); found {
		if former.command == nil {
			return Info{}, i18n.Errorf("%s is built in. Choose another name, or set its path instead.", former.Name())
		}
		name = former.ID()
	}
	command = slices.Clone(command)
	command[0] = userpath.ExpandHome(command[0])
	if err := r.config.Store.SetAgentCommand(name, command); err != nil {
		return Info{}, err
	}
	m := r.enlist(r.config.Other(name, command), command)
	m.probe(ctx)
	return m.Info(), nil
}

// RemoveAgent removes one that the person has added and no Bot runs on.
func (r *Roster) RemoveAgent(id string) error {
	m, err := r.Member(id)
	if err != nil {
		return err
	}
	if m.command == nil {
		return i18n.Errorf("%s is built in, so it cannot be removed.", m.Name())
	}
	bots, err := r.config.Store.BotSummaries()
	if err != nil {
		return err
	}
	if bot, used := firstBotOn(bots, m.ID()); used {
		return i18n.Errorf("The Bot %s uses %s. Change or delete the Bot first.", bot.Name, m.Name())
	}
	if err := r.config.Store.RemoveAgent(m.ID()); err != nil {
		return err
	}
	r.change(func() {
		r.members = slices.DeleteFunc(r.members, func(other *Member) bool { return other == m })
	})
	return nil
}

// SetAgentPath names an Agent's program by hand, from the next Turn. An empty path goes back to searching for it.
func (r *Roster) SetAgentPath(ctx context.Context, actor grant.Actor, id, path string) error {
	m, err := r.Member(id)
	if err != nil {
		return err
	}
	program, ok := m.Agent.(agents.Relocatable)
	if !ok {
		return i18n.Errorf("%s has a command instead of a path. Add it again to change that.", m.Name())
	}
	path = plain.OneLine(path)
	if path != "" {
		path = userpath.Read(path)
	}
	if err := actor.MayGrantIf(path != program.Path()); err != nil {
		return err
	}
	if err := program.SetPath(path); err != nil {
		return err
	}
	m.setUpChanged(ctx)
	return nil
}

func (r *Roster) endpointUser(id string) (*Member, agents.EndpointUser, error) {
	m, err := r.Member(id)
	if err != nil {
		return nil, nil, err
	}
	user, ok := m.Agent.(agents.EndpointUser)
	if !ok {
		return nil, nil, i18n.Errorf("%s cannot use an endpoint.", m.Name())
	}
	return m, user, nil
}

// SetEndpoint checks an Endpoint and gives the Agent its models from the next Turn. One without an address removes it.
func (r *Roster) SetEndpoint(ctx context.Context, actor grant.Actor, id string, endpoint agents.Endpoint) error {
	m, user, err := r.endpointUser(id)
	if err != nil {
		return err
	}
	if err := actor.MayGrant(); err != nil {
		return err
	}
	if endpoint.URL != "" {
		endpoint, err = endpoint.Resolve(ctx)
		if err != nil {
			return err
		}
	}
	if err := user.SetEndpoint(endpoint); err != nil {
		return err
	}
	m.setUpChanged(ctx)
	return nil
}

// EditEndpoint applies edit to the Agent's Endpoint, and goes on as [Roster.SetEndpoint]. Edit may add to its Windows.
func (r *Roster) EditEndpoint(
	ctx context.Context,
	actor grant.Actor,
	id string,
	edit func(*agents.Endpoint) error,
) error {
	m, user, err := r.endpointUser(id)
	if err != nil {
		return err
	}
	endpoint, err := user.Endpoint()
	if err != nil {
		return err
	}
	if endpoint.URL == "" {
		return i18n.Errorf("%s has no endpoint yet. Give its address.", m.Name())
	}
	// A window for a model that has left the server would be refused, and so stand in the way of every edit.
	windows := map[string]int{}
	for _, model := range endpoint.Models() {
		if model.OwnWindow > 0 {
			windows[model.ID] = model.OwnWindow
		}
	}
	endpoint.Windows = windows
	if err := edit(&endpoint); err != nil {
		return err
	}
	return r.SetEndpoint(ctx, actor, id, endpoint)
}

// setUpChanged makes the next Turn start a new process, and replaces the probes that began before the change.
func (m *Member) setUpChanged(ctx context.Context) {
	m.roster.change(func() {
		m.revision++
		for _, cancel := range m.probes {
			cancel()
		}
	})
	m.probe(ctx)
}
