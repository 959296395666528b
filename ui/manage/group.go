package manage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/bots"
	"omacrew/agents/team"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type groupDialog struct {
	Dialog             adw.Dialog
	Problem            adw.Banner
	Name               adw.EntryRow
	Lead               adw.ComboRow
	Folder             adw.ActionRow
	Bots               *gtk.ListBox
	Note               *gtk.Label
	Save, ChangeFolder *gtk.Button

	views    *view.Context
	services Services
	// group is what would be saved, but for its name and the place of its lead.
	group store.Bot
	rows  []*memberRow
}

type memberRow struct {
	Root   adw.ActionRow
	Avatar adw.Avatar
	Check  *gtk.CheckButton
}

// NewGroup opens the dialog for a new Group, and calls created with it.
func NewGroup(views *view.Context, services Services, parent gtk.Widgetter, created func(store.Bot)) {
	editGroup(views, services, parent, store.Bot{}, created)
}

// editGroup creates the Group if it has no id. Created may be nil.
func editGroup(views *view.Context, services Services, parent gtk.Widgetter, group store.Bot, created func(store.Bot)) {
	d := &groupDialog{views: views, services: services, group: group}
	d.group.Members = slices.Clone(group.Members)
	view.Build(uiFiles, "group-dialog.ui", d)
	if group.ID != "" {
		d.Dialog.SetTitle(i18n.T("Edit Group"))
		d.Save.SetLabel(i18n.T("_Save"))
	}
	d.Name.SetText(view.Plain(group.Name))
	d.showFolder(services.Workspace.DefaultFolder(group))
	d.ChangeFolder.ConnectClicked(func() { ChooseFolder(views, services, d.Dialog, d.showFolder) })
	d.Save.ConnectClicked(func() { d.save(created) })
	read := func(context.Context) ([]store.BotSummary, error) { return services.Store.BotSummaries() }
	view.Async(views, read, func(all []store.BotSummary, err error) {
		if view.Failed(parent, err) {
			return
		}
		d.listBots(all)
		d.Dialog.Present(parent)
	})
}

func (d *groupDialog) showFolder(folder string) {
	d.group.Folder = folder
	d.Folder.SetSubtitle(view.Plain(FolderName(folder, d.services.Workspace.Shared())))
}

func (d *groupDialog) listBots(all []store.BotSummary) {
	all = slices.DeleteFunc(all, func(bot store.BotSummary) bool { return bot.Worker })
	slices.SortFunc(all, func(a, b store.BotSummary) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	agentNames := map[string]string{}
	for _, agent := range d.services.Roster.Agents() {
		agentNames[agent.ID] = agent.Name
	}
	for _, bot := range all {
		row := &memberRow{}
		view.Build(uiFiles, "member-row.ui", row)
		row.Root.SetTitle(view.Plain(view.MarkedName(bot.Bot)))
		row.Root.SetSubtitle(view.Plain(cmp.Or(agentNames[bot.Agent], bot.Agent)))
		view.NewAvatar(d.views, row.Avatar).Show(bot.Bot)
		view.SetName(row.Check, bot.Name)
		row.Check.SetActive(d.placeOf(bot.ID) >= 0)
		row.Check.ConnectToggled(func() { d.toggle(bot.Bot) })
		d.Bots.Append(row.Root)
		d.rows = append(d.rows, row)
	}
	d.showMembers(0)
}

func (d *groupDialog) placeOf(bot string) int {
	return slices.IndexFunc(d.group.Members, func(member store.Bot) bool { return member.ID == bot })
}

func (d *groupDialog) toggle(bot store.Bot) {
	lead := ""
	if len(d.group.Members) > 0 {
		lead = d.group.Members[d.Lead.Selected()].ID
	}
	place := d.placeOf(bot.ID)
	if place >= 0 {
		d.group.Members = slices.Delete(d.group.Members, place, place+1)
	} else {
		d.group.Members = append(d.group.Members, bot)
	}
	d.showMembers(max(d.placeOf(lead), 0))
}

func (d *groupDialog) showMembers(lead int) {
	members := d.group.Members
	d.Lead.SetModel(gtk.NewStringList(view.Each(members, func(bot store.Bot) string { return view.Plain(bot.Name) })))
	d.Lead.SetSelected(uint(lead))
	d.Lead.SetSensitive(len(members) > 0)
	for _, row := range d.rows {
		row.Root.SetSensitive(row.Check.Active() || len(members) < team.MaxMembers)
	}
	d.Save.SetSensitive(len(members) >= team.MinMembers)
	d.Problem.SetRevealed(false)

	note := ""
	isSandboxed := func(bot store.Bot) bool { return !bot.FullAccess }
	if len(d.rows) < team.MinMembers {
		note = i18n.T("Create a second Bot first.")
	} else if d.group.HasFullAccess() && slices.ContainsFunc(members, isSandboxed) {
		note = i18n.T("You are asked before a Bot with full access reads what one in a sandbox has said.")
	}
	view.SetText(d.Note, note)
}

// save names a Group after its members if it has no name.
func (d *groupDialog) save(created func(store.Bot)) {
	actor, group, lead := d.views.Actor(), d.group, int(d.Lead.Selected())
	group.Members = slices.Concat(group.Members[lead:lead+1], group.Members[:lead], group.Members[lead+1:])
	group.Name = cmp.Or(
		strings.TrimSpace(d.Name.Text()),
		plain.Excerpt(store.Names(group.Members), bots.MaxNameLength-1),
	)
	write := func() (store.Bot, error) {
		if group.ID == "" {
			return d.services.Groups.CreateGroup(actor, group)
		}
		return d.services.Groups.EditGroup(actor, group.ID, func(stored *store.Bot) {
			stored.Name, stored.Folder, stored.Members = group.Name, group.Folder, group.Members
		})
	}
	d.Save.SetSensitive(false)
	view.Write(d.views, write, func(saved store.Bot, err error) {
		if err != nil {
			d.Save.SetSensitive(true)
			view.ShowProblem(d.Problem, err)
			return
		}
		d.Dialog.ForceClose()
		if created != nil {
			created(saved)
		}
	})
}

func deleteGroup(views *view.Context, services Services, parent gtk.Widgetter, group store.Bot) {
	view.Ask(parent, view.Question{
		Heading: i18n.Sprintf("Delete %s?", group.Name),
		Body: i18n.T("Its work is stopped, and its Threads and Schedules are deleted. Its Bots and their files stay.") +
			"\n\n" + copiesLast(),
		Accept:      i18n.T("_Delete"),
		Destructive: true,
	}, func() {
		views.Do(parent, func() error {
			_, err := services.Groups.DeleteGroup(group.ID)
			return err
		})
	})
}
