package main

import (
	"os"
	"os/exec"
	"os/signal"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) agentSignIn() *cobra.Command {
	summary := i18n.T("Sign an Agent in for sandboxed Bots, in this terminal. A NAME keeps a further account")
	return verb("sign-in ID [NAME]", summary, 1, 2, func(args []string) error {
		signIn := client.AgentSignIn{Agent: args[0], Name: optional(args[1:])}
		command, err := call(client.BeginAgentSignIn, signIn)
		if err != nil {
			return err
		}
		remark(i18n.T("Sign in, and then leave the Agent if it does not end by itself."))
		// Ctrl+C is how many people leave an Agent, and the sign-in is still to be kept then.
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		agent := exec.Command(command[0], command[1:]...)
		agent.Stdin, agent.Stdout, agent.Stderr = os.Stdin, os.Stderr, os.Stderr
		if !c.json {
			agent.Stdout = os.Stdout
		}
		_ = agent.Run() // what it has stored tells whether it has worked
		signal.Stop(interrupts)
		return perform(c, client.FinishAgentSignIn, signIn, c.printAgent)
	})
}

func (c *cli) agentSignOut() *cobra.Command {
	summary := i18n.T("Delete a Sign-in of an Agent. Your own stays")
	return verb("sign-out ID [NAME]", summary, 1, 2, func(args []string) error {
		return perform(c, client.RemoveAgentSignIn, client.AgentSignIn{Agent: args[0], Name: optional(args[1:])}, nil)
	})
}
