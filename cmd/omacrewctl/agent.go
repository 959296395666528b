package main

import (
	"cmp"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) agent() *cobra.Command {
	list := verb("list", i18n.T("List the Agents and whether they are ready"), 0, 0, func([]string) error {
		return perform(c, client.ListAgents, client.AgentRef{}, c.printAgents)
	})
	install := verb(
		"install ID",
		i18n.T("Install an Agent into Omacrew’s own folder"),
		1,
		1,
		func(args []string) error {
			return perform(c, client.InstallAgent, client.AgentRef{Agent: args[0]}, c.printAgent)
		},
	)
	update := verb("update ID", i18n.T("Update an Agent that Omacrew installed"), 1, 1, func(args []string) error {
		return perform(c, client.UpdateAgent, client.AgentRef{Agent: args[0]}, c.printAgent)
	})
	cancel := verb("cancel ID", i18n.T("Stop installing or updating an Agent"), 1, 1, func(args []string) error {
		return perform(c, client.CancelInstall, client.AgentRef{Agent: args[0]}, nil)
	})
	display := verb(
		"show ID",
		i18n.T("Probe one Agent, and print its state, abilities and selectors"),
		1,
		1,
		func(args []string) error {
			found, err := call(client.ListAgents, client.AgentRef{Agent: args[0]})
			if err != nil {
				return err
			}
			return show(c, found[0], nil, func(agent client.Agent) {
				c.printAgent(agent)
				c.println(strings.Join(agent.Abilities, ", "))
				if len(agent.SignIns) > 0 {
					c.println(i18n.Sprintf("Sign-ins: %s", strings.Join(agent.SignIns, ", ")))
				}
				c.printSelectors(agent.Selectors)
				c.printEndpointModels(agent.EndpointModels)
			})
		},
	)
	add := verb(
		"add NAME -- COMMAND…",
		i18n.T("Add any program that speaks ACP, or change the command of one"),
		2,
		math.MaxInt,
		func(args []string) error {
			if strings.Contains(args[1], "/") {
				args[1] = absolute(args[1])
			}
			return perform(c, client.AddAgent, client.NewAgent{Name: args[0], Command: args[1:]}, c.printAgent)
		},
	)
	remove := verb("remove ID", i18n.T("Remove an Agent that you have added"), 1, 1, func(args []string) error {
		return perform(c, client.RemoveAgent, client.AgentRef{Agent: args[0]}, nil)
	})
	path := verb(
		"path ID PATH|none",
		i18n.T("Name an Agent’s program by hand, or go back to searching for it"),
		2,
		2,
		func(args []string) error {
			if args[1] == "none" {
				args[1] = ""
			}
			return perform(
				c, client.SetAgentPath, client.AgentPath{Agent: args[0], Path: absolute(args[1])}, c.printAgent,
			)
		},
	)
	return group("agent", i18n.T("Look at and set up Agents"),
		list, display, add, remove, install, update, cancel, path, c.agentEndpoint(), c.agentSignIn(), c.agentSignOut())
}

func (c *cli) printAgent(agent client.Agent) { c.printAgents([]client.Agent{agent}) }

func (c *cli) printAgents(agents []client.Agent) {
	table(c, func(agent client.Agent) []string {
		ready := i18n.T("ready")
		if agent.Tested == "" {
			ready = i18n.T("ready, unverified")
		}
		return []string{agent.ID, agent.Version, cmp.Or(agent.Problem, ready), agent.Endpoint}
	})(agents)
	for _, agent := range agents {
		if agent.Update != "" {
			c.println(i18n.Sprintf("To update to %s, run: omacrewctl agent update %s", agent.Update, agent.ID))
		}
	}
}
