package control

import (
	"cmp"
	"errors"
	"omacrew/resources/i18n"
	"slices"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/control/client"
	"omacrew/agents/grant"
	"omacrew/store"
)

func (s *Server) handleBots() {
	reading(s, client.ListBots, func(*call, client.None) ([]client.Bot, error) {
		bots, err := s.Store.BotSummaries()
		bots = slices.DeleteFunc(bots, func(bot store.BotSummary) bool { return bot.Worker })
		return each(bots, func(summary store.BotSummary) client.Bot { return s.wireBot(summary.Bot) }), err
	})
	granting(s, client.CreateBot, func(c *call, b client.NewBot) (client.Bot, error) {
		off, err := store.ParseToolGroups(b.ToolsOff)
		if err != nil {
			return client.Bot{}, err
		}
		reach, err := reachOf(b.Reach)
		if err != nil {
			return client.Bot{}, err
		}
		reach.Plugins, err = s.Plugins.Offerings().Parse(b.Plugins)
		if err != nil {
			return client.Bot{}, err
		}
		bot, err := s.Bots.CreateBot(c.actor, store.Bot{
			Name: b.Name, Agent: b.Agent, Selection: b.Selection, Instructions: b.Instructions, Folder: b.Folder,
			ToolsOff: off, HostTools: b.HostTools, Reach: reach,
		})
		return s.wireBot(bot), err
	})
	granting(s, client.EditBot, func(c *call, edit client.BotEdit) (client.Bot, error) {
		bot, err := s.editBot(c.actor, edit)
		return s.wireBot(bot), err
	})
	granting(s, client.DuplicateBot, func(c *call, duplicate client.BotCopy) (client.Bot, error) {
		bot, err := s.Bots.DuplicateBot(c.actor, duplicate.Bot, func(bot *store.Bot) {
			bot.Name, bot.Agent = duplicate.Name, cmp.Or(duplicate.Agent, bot.Agent)
		})
		return s.wireBot(bot), err
	})
	reading(s, client.ListCommands, func(c *call, target client.Target) ([]client.AgentCommand, error) {
		commands, err := s.Drafts.Commands(c, target.Bot, "")
		return each(commands, func(command agents.Command) client.AgentCommand {
			return client.AgentCommand(command)
		}), err
	})
	tightening(s, client.EndStandIn, func(_ *call, target client.Target) (client.Thread, error) {
		return s.thread(target.Thread, s.Budget.EndStandIn(target.Thread))
	})
	tightening(s, client.DeleteBot, func(_ *call, target client.Target) (client.Bot, error) {
		bot, err := s.Bots.DeleteBot(target.Bot)
		return s.wireBot(bot), err
	})
}

func (s *Server) editBot(actor grant.Actor, edit client.BotEdit) (bot store.Bot, err error) {
	var off *store.ToolGroups
	if edit.ToolsOff != nil {
		off = new(store.ToolGroups)
		*off, err = store.ParseToolGroups(*edit.ToolsOff)
		if err != nil {
			return bot, err
		}
	}
	bot, err = s.Store.FindBot(edit.Bot)
	if err != nil {
		return bot, err
	}
	if _, err := editReach(bot.Reach, edit.ReachEdit); err != nil {
		return bot, err
	}
	plugins, err := s.Plugins.Offerings().Parse(edit.Plugins)
	if err != nil {
		return bot, err
	}
	var picture []byte
	if edit.Picture != "" {
		picture, err = bots.ReadAvatar(edit.Picture)
		if err != nil {
			return bot, err
		}
	}
	consent := bots.Consent{
		Agent:   edit.Looser && edit.Agent != nil,
		StandIn: edit.Looser && edit.StandIn != client.StandInEdit{},
	}
	bot, err = s.Bots.EditBotWith(actor, edit.Bot, consent, func(bot *store.Bot) {
		if edit.Agent != nil {
			bot.SetAgent(*edit.Agent)
		}
		editStandIn(&bot.StandIn, edit.StandIn)
		assign(&bot.Name, edit.Name)
		bot.Reach, _ = editReach(bot.Reach, edit.ReachEdit) // which was checked above
		editSelection(&bot.Selection, edit.SelectionEdit)
		assign(&bot.Instructions, edit.Instructions)
		assign(&bot.Folder, edit.Folder)
		assign(&bot.ToolsOff, off)
		if edit.Plugins != nil {
			bot.Plugins = plugins
		}
		assign(&bot.HostTools, edit.HostTools)
		assign(&bot.Silent, edit.Silent)
		assign(&bot.Pinned, edit.Pinned)
		assign(&bot.HideThinking, edit.HideThinking)
		assign(&bot.HideTools, edit.HideTools)
		if edit.Shuffle {
			bot.Avatar = store.NewAvatar()
		}
	})
	_, needsYes := errors.AsType[*bots.LooserError](err)
	if needsYes {
		return bot, i18n.Errorf("%w Nothing has changed. Add --yes to go ahead.", err)
	}
	if err != nil || picture == nil {
		return bot, err
	}
	return s.Bots.SetAvatar(bot.ID, picture)
}

func editStandIn(standIn *store.StandIn, edit client.StandInEdit) {
	if edit.Agent != nil {
		standIn.SetAgent(*edit.Agent)
	}
	assign(&standIn.SignIn, edit.SignIn)
	editSelection(&standIn.Selection, edit.SelectionEdit)
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (s *Server) wireBot(bot store.Bot) client.Bot {
	return client.Bot{
		ID: bot.ID,
		NewBot: client.NewBot{
			Name:         bot.Name,
			Agent:        bot.Agent,
			Selection:    bot.Selection,
			Instructions: bot.Instructions,
			Folder:       bot.Folder,
			ToolsOff:     bot.ToolsOff.Names(),
			Plugins:      s.Plugins.Offerings().Names(bot.Plugins),
			HostTools:    bot.HostTools,
			Reach:        wireReach(bot.Reach),
		},
		Silent:       bot.Silent,
		Pinned:       bot.Pinned,
		HideThinking: bot.HideThinking,
		HideTools:    bot.HideTools,
		Avatar:       bot.Avatar,
		HasPicture:   bot.HasPicture,

		StandIn:          bot.StandIn.Agent,
		StandInSignIn:    bot.StandIn.SignIn,
		StandInSelection: bot.StandIn.Selection,
		StandInLooser:    bot.StandIn.Waived != 0,
	}
}
