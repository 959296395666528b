package manage

import (
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/roster"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// accessRows edits what a Bot can reach, apart from its Plugins.
type accessRows struct {
	Full, SSHAgent, GitHub, OwnLogins adw.SwitchRow
	Variables                         adw.EntryRow
	SignIn                            adw.ComboRow
	Folders                           *gtk.ListBox
	Share                             *gtk.ListBoxRow

	group   adw.PreferencesGroup
	reach   *store.Reach
	shared  *view.List[string, *sharedRow]
	signIns *signInRow
	// changed is called after each change.
	changed func()
}

type sharedRow struct {
	Row    adw.ActionRow
	Remove *gtk.Button

	folder string
}

func (r *sharedRow) Widget() gtk.Widgetter { return r.Row.Widget }

func addAccessRows(group adw.PreferencesGroup, reach *store.Reach, changed func()) *accessRows {
	a := &accessRows{group: group, reach: reach, changed: changed}
	view.Build(uiFiles, "access.ui", a)
	for _, row := range []gtk.Widgetter{a.Full, a.OwnLogins, a.SSHAgent, a.GitHub, a.SignIn, a.Variables, a.Share, a.Folders} {
		group.Add(row)
	}
	a.bind(a.Full, &reach.FullAccess)
	a.bind(a.SSHAgent, &reach.SSHAgent)
	a.bind(a.GitHub, &reach.GitHub)
	a.bind(a.OwnLogins, &reach.OwnLogins)
	a.Variables.SetText(view.Plain(strings.Join(reach.Variables, ", ")))
	a.Variables.ConnectChanged(func() { reach.Variables = []string{a.Variables.Text()} })
	a.signIns = newSignInRow(a.SignIn, &reach.SignIn)
	a.shared = view.NewRowList[string](a.Folders, a.newSharedRow)
	a.Share.Connect("activated", func() { files.ChooseFolder(a.Share, i18n.T("Share a Folder"), a.share) })
	a.show()
	return a
}

func (a *accessRows) bind(row adw.SwitchRow, value *bool) {
	row.SetActive(*value)
	row.ConnectToggled(func() {
		*value = row.Active()
		a.show()
		a.changed()
	})
}

func (a *accessRows) newSharedRow() *sharedRow {
	r := &sharedRow{}
	view.Build(uiFiles, "shared-row.ui", r)
	r.Remove.ConnectClicked(func() {
		a.reach.Shared = slices.DeleteFunc(
			slices.Clone(a.reach.Shared),
			func(folder string) bool { return folder == r.folder },
		)
		a.Share.GrabFocus()
		a.show()
	})
	return r
}

func (a *accessRows) share(folder string) {
	if !slices.Contains(a.reach.Shared, folder) {
		a.reach.Shared = append(slices.Clip(a.reach.Shared), folder)
	}
	a.show()
}

// showSignIns offers those of an Agent.
func (a *accessRows) showSignIns(agent roster.Info) {
	a.signIns.offer(agent)
	a.show()
}

func (a *accessRows) show() {
	sandboxed := !a.reach.FullAccess
	description := i18n.T(
		"In its sandbox, the Bot has its folders, your tools and the network, but not your other files or logins.",
	)
	if sandboxed {
		description = strings.TrimSpace(description + " " + sandbox.Weakness())
	}
	a.group.SetDescription(view.Escape(description))
	a.SSHAgent.SetVisible(sandboxed)
	a.GitHub.SetVisible(sandboxed)
	a.Variables.SetVisible(sandboxed)
	a.Share.SetVisible(sandboxed)
	a.SignIn.SetVisible(sandboxed && a.signIns.hasChoice())
	a.Folders.SetVisible(sandboxed && len(a.reach.Shared) > 0)
	for i, r := range a.shared.Set(a.reach.Shared) {
		r.folder = a.reach.Shared[i]
		r.Row.SetTitle(view.Plain(view.ShortPath(r.folder)))
		r.Remove.SetTooltipText(i18n.Sprintf("Stop Sharing %s", view.ShortPath(r.folder)))
	}
}
