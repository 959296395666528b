package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) account() *cobra.Command {
	list := verb("list", i18n.T("List the connected accounts"), 0, 0, func([]string) error {
		return perform(c, client.ListAccounts, client.None{}, table(c, accountRow))
	})
	remove := verb(
		"remove ACCOUNT [SERVICE…]",
		i18n.T("Remove an account and revoke its tokens, or remove only some of its services"),
		1,
		100,
		func(args []string) error {
			ref := client.AccountRef{Account: args[0], Services: args[1:]}
			return perform(c, client.RemoveAccount, ref, remarkOnRevocation)
		},
	)
	return group(
		"account",
		i18n.T("Connect your accounts at other services"),
		c.accountServices(),
		list,
		remove,
		c.accountSignIn(
			"add (SERVICE… | --server NAME)",
			i18n.T("Connect an account, with one consent for all its services"),
			false,
		),
		c.accountSignIn(
			"sign-in ACCOUNT [SERVICE…]", i18n.T("Sign in to an account again, with any further services"), true,
		),
	)
}

func remarkOnRevocation(revocation client.Revocation) { remark(revocation.Notice) }

func accountRow(a client.Account) []string {
	return []string{fmt.Sprint(a.ID), a.Place, a.Name, a.State, strings.Join(a.Services, ", ")}
}

func (c *cli) accountServices() *cobra.Command {
	return verb(
		"services [SERVICE]",
		i18n.T("List the services, or print how to get a client or a token for one"),
		0,
		1,
		func(args []string) error {
			services, err := call(client.ListServices, client.None{})
			services = slices.DeleteFunc(services, func(s client.Service) bool {
				return len(args) > 0 && !strings.EqualFold(s.ID, args[0])
			})
			if err == nil && len(services) == 0 {
				err = i18n.Errorf("There is no service “%s”.", optional(args))
			}
			return show(c, services, err, func(services []client.Service) {
				table(c, func(s client.Service) []string {
					return []string{s.ID, s.Provider, strings.Join(s.Ways, ", "), s.Summary}
				})(services)
				if len(args) > 0 {
					c.printGuide("--client-id, --client-secret", services[0].Client)
					c.printGuide("--token", services[0].Token)
				}
			})
		},
	)
}

func (c *cli) printGuide(flags string, guide client.Guide) {
	for i, step := range guide.Steps {
		if i == 0 {
			c.println("\n" + i18n.Sprintf("For %s, begin at %s", flags, guide.Address))
		}
		c.println(fmt.Sprintf("%d. %s", i+1, step))
	}
}

// accountSignIn takes no secret as an argument, which other programs could read.
func (c *cli) accountSignIn(usage, summary string, again bool) *cobra.Command {
	var wish client.AccountSignIn
	var secret, token bool
	command := verb(usage, summary, 0, 100, func(args []string) (err error) {
		wish.Services = args
		if again {
			wish.Account, wish.Services = args[0], args[1:]
		}
		switch {
		case secret:
			wish.ClientSecret, err = c.accountSecret()
		case token:
			wish.Token, err = c.accountSecret()
		}
		if err != nil {
			return err
		}
		conn, err := connect()
		if err != nil {
			return err
		}
		defer conn.Close()
		conn.Stdout = consentPrinter{}
		account, err := client.SignIn.Call(conn, wish)
		return show(c, account, err, func(a client.Account) { table(c, accountRow)([]client.Account{a}) })
	})
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		switch own := secret || wish.ClientID != ""; {
		case (len(args) == 0) == (wish.Server == ""):
			return i18n.Errorf("Usage: %s", command.UseLine())
		case token && own || wish.Automatic && (token || own):
			return i18n.Errorf("Choose one way to sign in: --automatic, --client-id or --token.")
		}
		return nil
	}
	flags := command.Flags()
	if again {
		flags.BoolVar(
			&wish.Automatic,
			"automatic",
			false,
			i18n.T("let the server register a client, whichever way was used before"),
		)
	} else {
		flags.StringVar(&wish.Server, "server", "", i18n.T("a remote MCP server of yours, in place of services"))
	}
	flags.StringVar(&wish.Name, "name", "", i18n.T("what you and the Bots call the account"))
	flags.StringVar(&wish.ClientID, "client-id", "", i18n.T("the ID of an OAuth client of your own"))
	flags.BoolVar(&secret, "client-secret", false, i18n.T("read that client’s secret from standard input"))
	flags.BoolVar(&token, "token", false, i18n.T("read a token from standard input, and use no browser"))
	flags.BoolVar(&wish.NoBrowser, "no-browser", false, i18n.T("only print the address to open"))
	return command
}

func (c *cli) accountSecret() (string, error) {
	text, err := c.text("-", secretText)
	if err == nil && strings.TrimSpace(text) == "" {
		err = i18n.Errorf("Standard input is empty. Secrets come from there, where other programs cannot see them.")
	}
	return text, err
}

// consentPrinter takes one address with each write. It prints to standard error, so that the output stays one result.
type consentPrinter struct{}

func (consentPrinter) Write(line []byte) (int, error) {
	fmt.Fprint(
		os.Stderr, i18n.T("Sign in at this address, in a browser on this computer:"), "\n", printable(string(line)),
	)
	return len(line), nil
}
