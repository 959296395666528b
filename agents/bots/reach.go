package bots

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"omacrew/agents/signin"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// OnReach adds what is called once a change to a Bot's Agent, or to what it can reach, is stored. It is for the building of the app.
func (b *Bots) OnReach(follow func(before, after store.Bot) error) {
	b.reachFollowers = append(b.reachFollowers, follow)
}

func reachDiffers(before, after store.Bot) bool {
	return after.Exceeds(before.Reach) || before.Exceeds(after.Reach)
}

func (b *Bots) reachChanged(before, after store.Bot) (err error) {
	if !reachDiffers(before, after) && after.Agent == before.Agent {
		return nil
	}
	for _, follow := range b.reachFollowers {
		err = errors.Join(err, follow(before, after))
	}
	return err
}

// tidyReach checks only the folders that are new to the sandbox, since a disk may be away.
func (b *Bots) tidyReach(before store.Bot, bot *store.Bot) (err error) {
	if bot.Worker && reachDiffers(before, *bot) {
		return i18n.Errorf("A Worker has the Access and the Plugins of its lead. Change those instead.")
	}
	isChecked := func(folder string) bool {
		return folder == "" || !before.FullAccess && (folder == before.Folder || slices.Contains(before.Shared, folder))
	}
	var shared []string
	for _, folder := range bot.Shared {
		if folder != "" && !slices.Contains(before.Shared, folder) {
			folder, err = b.config.Workspace.ResolveFolder(folder)
			if err != nil {
				return err
			}
		}
		if folder != "" && !slices.Contains(shared, folder) {
			shared = append(shared, folder)
		}
	}
	bot.Shared = shared
	for _, folder := range append([]string{bot.Folder}, shared...) {
		if isChecked(folder) {
			continue
		}
		if err := b.config.Boxes.CheckFolder(*bot, folder); err != nil {
			return err
		}
	}
	bot.Variables, err = tidyVariables(bot.Variables)
	if err != nil || bot.SignIn == before.SignIn && bot.Agent == before.Agent {
		return err
	}
	bot.SignIn, err = b.config.tidySignIn(bot.Agent, bot.SignIn)
	return err
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// tidyVariables also takes several names in one text, with commas or spaces between.
func tidyVariables(typed []string) (names []string, err error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(typed, " "), ",", " ")) {
		name = strings.TrimPrefix(name, "$")
		if !variableName.MatchString(name) {
			// What follows an equals sign is likely a secret.
			shown, _, _ := strings.Cut(name, "=")
			return nil, i18n.Errorf(
				"Give only the name of a variable, such as NPM_TOKEN. “%.40s” is not one, or has a value.",
				shown,
			)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

func (c *Config) tidySignIn(agent, typed string) (string, error) {
	name, err := signin.Name(typed)
	if err != nil || name == signin.Default {
		return "", err
	}
	if _, found := c.Boxes.SignIns.Find(agent, name); !found {
		return "", i18n.Errorf(
			"There is no Sign-in “%[1]s”. Make it with: omacrewctl agent sign-in %[2]s %[1]q",
			name,
			agent,
		)
	}
	return name, nil
}
