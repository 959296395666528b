package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) password() *cobra.Command {
	list := verb("list", i18n.T("List the stored passwords, and the Bots that have each"), 0, 0, func([]string) error {
		return perform(c, client.ListPasswords, client.None{}, table(c, passwordRow))
	})
	remove := verb("remove NAME", i18n.T("Delete a stored password"), 1, 1, func(args []string) error {
		return perform(c, client.RemovePassword, client.PasswordRef{Password: args[0]}, nil)
	})
	return group("password", i18n.T("Store passwords that Bots sign in to sites with, and never see"),
		list, c.addPassword(), c.editPassword(), confirmed(remove))
}

func passwordRow(p client.Password) []string {
	return []string{p.Name, p.Site, p.User, strings.Join(p.Bots, ", ")}
}

func (c *cli) printPassword(p client.Password) { table(c, passwordRow)([]client.Password{p}) }

func (c *cli) addPassword() *cobra.Command {
	var given func() client.PasswordEdit
	summary := i18n.T("Store the password for a site, which is read from standard input")
	command := verb("add SITE", summary, 1, 1, func(args []string) error {
		secret, err := c.readPassword()
		if err != nil {
			return err
		}
		edit := given()
		edit.Site, edit.Secret = args[0], &secret
		return perform(c, client.AddPassword, edit, c.printPassword)
	})
	given = passwordFlags(command)
	return command
}

func (c *cli) editPassword() *cobra.Command {
	var given func() client.PasswordEdit
	var renew bool
	command := verb("edit NAME", i18n.T("Change a stored password, or its Bots"), 1, 1, func(args []string) error {
		edit := given()
		edit.Password = args[0]
		if renew {
			secret, err := c.readPassword()
			if err != nil {
				return err
			}
			edit.Secret = &secret
		}
		return perform(c, client.EditPassword, edit, c.printPassword)
	})
	given = passwordFlags(command)
	command.Flags().BoolVar(&renew, "password", false, i18n.T("read a new password from standard input"))
	return command
}

// passwordFlags adds the flags that both verbs have, and returns what reads those that were given.
func passwordFlags(command *cobra.Command) (given func() client.PasswordEdit) {
	flags := command.Flags()
	name := flags.String("name", "", i18n.T("what you and the Bots call it, if not by its site"))
	user := flags.String("user", "", i18n.T("the user name that goes with it, which Bots can see"))
	bots := flags.StringArray("bot", nil, i18n.T("a Bot that may use it; give each one, or an empty name for none"))
	return func() client.PasswordEdit {
		named := slices.DeleteFunc(*bots, func(bot string) bool { return bot == "" })
		return client.PasswordEdit{
			Name: ifGiven(command, "name", name),
			User: ifGiven(command, "user", user),
			Bots: ifGiven(command, "bot", &named),
		}
	}
}

// readPassword asks for it unseen at a terminal. From a pipe it takes all but the line's end, spaces too.
func (c *cli) readPassword() (string, error) {
	if file, isFile := c.in.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		fmt.Fprint(os.Stderr, i18n.T("Password:"), " ")
		defer fmt.Fprintln(os.Stderr)
		typed, err := term.ReadPassword(int(file.Fd()))
		return string(typed), err
	}
	text, err := c.text("-", secretText)
	return strings.TrimRight(text, "\r\n"), err
}
