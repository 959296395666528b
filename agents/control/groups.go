package control

import (
	"slices"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
)

func (s *Server) handleGroups() {
	reading(s, client.ListGroups, func(*call, client.None) ([]client.Group, error) {
		groups, err := s.Store.Groups()
		return each(groups, s.wireGroup), err
	})
	granting(s, client.CreateGroup, func(c *call, wanted client.NewGroup) (client.Group, error) {
		group, err := s.Groups.CreateGroup(c.actor,
			store.Bot{Name: wanted.Name, Folder: wanted.Folder, Members: each(wanted.Members, namedBot)})
		return s.wireGroup(group), err
	})
	granting(s, client.EditGroup, s.editGroup)
	tightening(s, client.DeleteGroup, func(_ *call, ref client.GroupRef) (client.Group, error) {
		group, err := s.Groups.DeleteGroup(ref.Group)
		return s.wireGroup(group), err
	})
	granting(s, client.AskOpinion, func(c *call, opinion client.Opinion) (client.Sent, error) {
		work, err := s.findWork(opinion.Thread, opinion.Turn)
		if err != nil {
			return client.Sent{}, err
		}
		message, err := s.Opinions.Ask(c, c.actor, work, opinion.Bot)
		return s.sent(c, message, opinion.Wait, err)
	})
}

func namedBot(nameOrID string) store.Bot { return store.Bot{ID: nameOrID} }

func (s *Server) editGroup(c *call, edit client.GroupEdit) (client.Group, error) {
	leaving, err := s.leavingMembers(edit)
	if err != nil {
		return client.Group{}, err
	}
	group, err := s.Groups.EditGroup(c.actor, edit.Group, func(group *store.Bot) {
		assign(&group.Name, edit.Name)
		assign(&group.Folder, edit.Folder)
		assign(&group.Pinned, edit.Pinned)
		assign(&group.Silent, edit.Silent)
		assign(&group.HideThinking, edit.HideThinking)
		assign(&group.HideTools, edit.HideTools)
		group.Members = slices.DeleteFunc(group.Members, func(bot store.Bot) bool { return leaving[bot.ID] })
		group.Members = append(group.Members, each(edit.Add, namedBot)...)
		if edit.Lead != "" {
			group.Members = slices.Insert(group.Members, 0, namedBot(edit.Lead))
		}
	})
	return s.wireGroup(group), err
}

// leavingMembers has the ids of those that an edit removes.
func (s *Server) leavingMembers(edit client.GroupEdit) (map[string]bool, error) {
	group, err := s.Store.FindGroup(edit.Group)
	if err != nil {
		return nil, err
	}
	leaving := map[string]bool{}
	for _, name := range edit.Remove {
		bot, err := s.Store.FindBot(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(group.Members, func(member store.Bot) bool { return member.ID == bot.ID }) {
			return nil, i18n.Errorf("%s is not in %s.", bot.Name, group.Name)
		}
		leaving[bot.ID] = true
	}
	return leaving, nil
}

func (s *Server) wireGroup(group store.Bot) client.Group {
	return client.Group{
		ID:     group.ID,
		Name:   group.Name,
		Folder: s.Workspace.DefaultFolder(group),
		Members: each(
			group.Members,
			func(bot store.Bot) client.Member { return client.Member{ID: bot.ID, Name: bot.Name} },
		),
		Pinned:       group.Pinned,
		Silent:       group.Silent,
		HideThinking: group.HideThinking,
		HideTools:    group.HideTools,
	}
}
