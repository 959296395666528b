// Package manage holds the dialogs and menu actions with which the person creates, changes and deletes Bots and
// Threads.
package manage

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/picture"
	"omacrew/ui/adw"
	"omacrew/ui/files"
	"omacrew/ui/setup"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// botDialog creates, duplicates or edits a Bot.
type botDialog struct {
	Dialog                               adw.Dialog
	Problem                              adw.Banner
	Avatar                               adw.Avatar
	Name                                 adw.EntryRow
	Agent, Model, Mode, Effort, Trust    adw.ComboRow
	Computer, Browser, Mail              adw.SwitchRow
	Delegation, Schedules, Plugins, Host adw.SwitchRow
	ChosenPlugins                        adw.ActionRow
	ChoosePlugins                        *gtk.Button
	Access, StandIn                      adw.PreferencesGroup
	Defaults                             *gtk.Widget
	Warning                              *gtk.Label
	Folder                               adw.ActionRow
	Roles                                adw.WrapBox
	Instructions                         *gtk.TextView
	Shuffle, Upload, ChangeFolder, Save  *gtk.Button

	views    *view.Context
	services Services
	avatar   *view.Avatar
	// agent is the chosen one among those that are known.
	agent    roster.Info
	known    []roster.Info
	defaults *selectionRows
	access   *accessRows
	// stored is the Bot as it was, and standIn is set, only while one is edited.
	stored  store.Bot
	standIn *standInRows
	// bot holds the values being edited, except for the name and the Instructions, which are in their widgets.
	bot store.Bot
	// picture is an uploaded avatar that has not been stored yet.
	picture []byte
}

// storeBot stores a Bot that apply has filled in from the dialog. It runs off the main thread.
type storeBot func(actor grant.Actor, consent bots.Consent, apply func(*store.Bot)) (store.Bot, error)

func newBotDialog(
	views *view.Context,
	services Services,
	bot store.Bot,
	save storeBot,
	saved func(store.Bot),
) *botDialog {
	d := &botDialog{views: views, services: services, bot: bot}
	view.Build(uiFiles, "bot-dialog.ui", d)
	d.avatar = view.NewAvatar(views, d.Avatar)
	d.avatar.Show(bot)
	d.setFolder(services.Workspace.DefaultFolder(bot))
	d.Name.ConnectChanged(func() {
		d.Save.SetSensitive(strings.TrimSpace(d.Name.Text()) != "")
		d.Problem.SetRevealed(false)
	})
	d.Name.SetText(view.Plain(bot.Name))
	d.Instructions.Buffer().SetText(view.Plain(bot.Instructions))
	d.Instructions.Buffer().ConnectChanged(func() {
		d.Dialog.SetCanClose(view.BufferText(d.Instructions) == bot.Instructions)
	})
	d.Dialog.ConnectCloseAttempt(func() {
		view.Ask(d.Dialog, view.Question{
			Heading: i18n.T("Discard the Instructions?"), Body: i18n.T("What you have written has not been saved."),
			Accept: i18n.T("_Discard"), Destructive: true,
		}, d.Dialog.ForceClose)
	})

	// The rows are in the order of the bits of store.ToolGroups.
	for i, tools := range []adw.SwitchRow{d.Computer, d.Browser, d.Mail, d.Delegation, d.Schedules, d.Plugins} {
		tools.SetActive(bot.ToolsOff&(1<<i) == 0)
		tools.ConnectToggled(func() { d.bot.ToolsOff ^= 1 << i })
	}
	d.offerPlugins()
	d.access = addAccessRows(d.Access, &d.bot.Reach, d.warn)
	d.Access.SetVisible(!bot.Worker)
	d.Host.SetActive(bot.HostTools)
	d.Host.SetVisible(!bot.Worker)
	d.Host.ConnectToggled(func() { d.bot.HostTools = d.Host.Active() })
	d.Shuffle.ConnectClicked(func() {
		d.bot.Avatar = store.NewAvatar()
		d.bot.HasPicture = false
		d.picture = nil
		d.avatar.Show(d.bot)
	})
	d.Upload.ConnectClicked(func() { files.ChoosePicture(d.Upload, i18n.T("Choose a Picture"), d.upload) })
	d.ChangeFolder.ConnectClicked(func() { ChooseFolder(views, services, d.Dialog, d.setFolder) })
	d.Save.ConnectClicked(func() { d.save(save, bots.Consent{}, saved) })
	return d
}

func (d *botDialog) setFolder(folder string) {
	d.bot.Folder = folder
	if folder == d.services.Workspace.Shared() {
		d.Folder.SetSubtitle(FolderName(folder, d.services.Workspace.Shared()))
	} else {
		d.Folder.SetSubtitle(view.Plain(view.ShortPath(folder)))
	}
}

func (d *botDialog) upload(path string) {
	type upload struct {
		png     []byte
		preview *gdk.MemoryTexture
	}
	side := 2 * d.Avatar.Size()
	view.Async(d.views, func(context.Context) (upload, error) {
		png, err := bots.ReadAvatar(path)
		if err != nil {
			return upload{}, err
		}
		preview, err := picture.DecodeSquare(png, side)
		if err != nil {
			return upload{}, err
		}
		return upload{png, view.Texture(preview)}, nil
	}, func(read upload, err error) {
		if err != nil {
			view.ShowProblem(d.Problem, err)
			return
		}
		d.picture = read.png
		d.avatar.ShowTexture(read.preview)
	})
}

// save stores the Bot. If it could then do more without asking, the person is asked and it is stored with their consent.
func (d *botDialog) save(save storeBot, consent bots.Consent, saved func(store.Bot)) {
	if d.standIn != nil && d.standIn.isAllowedAnew {
		consent.StandIn = true
	}
	actor, form, png := d.views.Actor(), d.bot, d.picture
	form.Name = d.Name.Text()
	form.Instructions = view.BufferText(d.Instructions)
	d.Save.SetSensitive(false)
	view.Write(d.views, func() (store.Bot, error) {
		bot, err := save(actor, consent, func(bot *store.Bot) {
			bot.Name = form.Name
			bot.Agent = form.Agent
			bot.Instructions = form.Instructions
			bot.Folder = form.Folder
			bot.Avatar = form.Avatar
			bot.Selection = form.Selection
			bot.Reach = form.Reach
			bot.StandIn = form.StandIn
			bot.ToolsOff = form.ToolsOff
			bot.HostTools = form.HostTools
		})
		if err != nil || png == nil {
			return bot, err
		}
		return d.services.Bots.SetAvatar(bot.ID, png)
	}, func(bot store.Bot, err error) {
		d.Save.SetSensitive(true)
		looser, mustAsk := errors.AsType[*bots.LooserError](err)
		if mustAsk {
			consent.Agent = consent.Agent || looser.Needs.Agent
			consent.StandIn = consent.StandIn || looser.Needs.StandIn
			askToLoosen(d.Dialog, looser.Reason, func() { d.save(save, consent, saved) })
			return
		}
		if err != nil {
			view.ShowProblem(d.Problem, err)
			return
		}
		d.Dialog.ForceClose()
		saved(bot)
	})
}

// present shows the dialog at the Bot's own Agent, or else the default one, and follows the Agents' probes.
func (d *botDialog) present(parent gtk.Widgetter) {
	var known []roster.Info
	view.Async(d.views, func(context.Context) (string, error) {
		known = d.services.Roster.Agents()
		return d.services.Roster.DefaultAgent(), nil
	}, func(defaultAgent string, _ error) {
		d.bot.Agent = cmp.Or(d.bot.Agent, defaultAgent)
		names := view.Each(known, func(agent roster.Info) string { return view.Plain(agent.Name) })
		d.Agent.SetModel(gtk.NewStringList(names))
		ids := view.Keys(known, func(agent roster.Info) string { return agent.ID })
		d.Agent.SetSelected(uint(max(0, slices.Index(ids, d.bot.Agent))))
		d.known = known
		d.defaults = newSelectionRows(&d.bot.Selection, d.warn, d.Model, d.Mode, d.Effort, d.Trust)
		choose := func() { d.chooseAgent(ids[d.Agent.Selected()]) }
		d.Agent.ConnectSelected(choose)
		choose()
		d.Dialog.ConnectClosed(setup.WatchAgents(d.views, d.services.Setup, d.showAgents))
		d.Dialog.Present(parent)
	})
}

// chooseAgent brings back the Bot's stored choices if it is the Agent that they are for.
func (d *botDialog) chooseAgent(id string) {
	if id != d.bot.Agent && id == d.stored.Agent {
		d.bot.Agent, d.bot.Selection, d.bot.SignIn = id, d.stored.Selection, d.stored.SignIn
	}
	d.bot.SetAgent(id)
	d.showAgents(d.known)
	d.probe(d.agent)
}

// probe looks again at an Agent that has just been chosen, unless it is ready.
func (d *botDialog) probe(agent roster.Info) {
	if agent.Readiness != agents.Ready && !agent.Probing {
		d.views.Go(func(ctx context.Context) { d.services.Roster.ProbeAgents(ctx, agent.ID) })
	}
}

// askToLoosen gets the person's yes before a Bot can do more without asking.
func askToLoosen(parent gtk.Widgetter, reason string, allowed func()) {
	view.Ask(parent, view.Question{
		Heading:     i18n.T("Let It Ask Less?"),
		Body:        reason + " " + i18n.T("Its Access stays as it is."),
		Accept:      i18n.T("_Allow"),
		Destructive: true,
	}, allowed)
}

// NewBot asks for a new Bot, and calls created once it exists.
func NewBot(views *view.Context, services Services, parent gtk.Widgetter, created func(store.Bot)) {
	save := func(actor grant.Actor, _ bots.Consent, apply func(*store.Bot)) (store.Bot, error) {
		var bot store.Bot
		apply(&bot)
		return services.Bots.CreateBot(actor, bot)
	}
	d := newBotDialog(views, services, store.Bot{Avatar: store.NewAvatar()}, save, created)
	d.offerRoles()
	d.present(parent)
}

func duplicateBot(
	views *view.Context,
	services Services,
	parent gtk.Widgetter,
	bot store.Bot,
	created func(store.Bot),
) {
	bot.Name = i18n.Sprintf("%s (Copy)", bot.Name)
	save := func(actor grant.Actor, _ bots.Consent, apply func(*store.Bot)) (store.Bot, error) {
		return services.Bots.DuplicateBot(actor, bot.ID, apply)
	}
	d := newBotDialog(views, services, bot, save, created)
	d.Dialog.SetTitle(i18n.T("Duplicate Bot"))
	d.present(parent)
}

func editBot(views *view.Context, services Services, parent gtk.Widgetter, bot store.Bot) {
	save := func(actor grant.Actor, consent bots.Consent, apply func(*store.Bot)) (store.Bot, error) {
		return services.Bots.EditBotWith(actor, bot.ID, consent, apply)
	}
	d := newBotDialog(views, services, bot, save, func(store.Bot) {})
	d.Dialog.SetTitle(i18n.T("Edit Bot"))
	d.Save.SetLabel(i18n.T("_Save"))
	d.stored = bot
	d.Agent.SetVisible(!bot.Worker)
	if !bot.Worker {
		d.standIn = addStandInRows(d.StandIn, &d.bot, d.probe)
	}
	d.present(parent)
}
