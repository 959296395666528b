package ui

import (
	"omacrew/agents/app"
	"omacrew/ui/desktop"
	"omacrew/ui/manage"
	"omacrew/ui/morning"
	"omacrew/ui/passwords"
	"omacrew/ui/plugins"
	"omacrew/ui/plugins/recipients"
	servicetab "omacrew/ui/plugins/services"
	"omacrew/ui/plugins/skills"
	"omacrew/ui/plugins/slack"
	"omacrew/ui/preferences"
	"omacrew/ui/receipt"
	"omacrew/ui/schedules"
	"omacrew/ui/screen"
	"omacrew/ui/search"
	"omacrew/ui/setup"
	"omacrew/ui/sidebar"
	"omacrew/ui/team"
	"omacrew/ui/view"
)

// LocalServices gives each pane its parts of an app that runs in this process. ScratchDir is a private folder that
// is emptied when the app ends.
func LocalServices(a *app.App, scratchDir string) Services {
	return Services{
		Store:       a.Store,
		Prefs:       a.Prefs,
		Inbox:       a.Inbox,
		Crew:        a.Crew,
		Roster:      a.Roster,
		Host:        a.Host,
		Integration: a.Integration,

		View: view.Services{Bus: a.Bus, Desktop: a.Host, Store: a.Store, ScratchDir: scratchDir},
		Sidebar: sidebar.Services{
			Store: a.Store, Inbox: a.Inbox, Computer: a.Computer, Workspace: a.Workspace, Manage: localManage(a),
		},
		Thread:   localThread(a),
		QuickAsk: localQuickAsk(a),
		Morning: morning.Services{
			Store:     a.Store,
			Inbox:     a.Inbox,
			Crew:      a.Crew,
			Threads:   a.Threads,
			Messages:  a.Messages,
			Workspace: a.Workspace,
			Cards:     localCards(a),
		},
		Team: team.Services{
			Store:     a.Store,
			Crew:      a.Crew,
			Chains:    a.Chains,
			Workers:   a.Workers,
			Checkouts: a.Workspace.Checkouts,
			Receipt:   receipt.Services{Receipts: a.Receipts, Decide: localDecide(a)},
		},
		Schedules: schedules.Services{Store: a.Store, Schedules: a.Schedules},
		Wall:      screen.WallServices{Store: a.Store, Computer: a.Computer},
		Desktop:   desktop.Services{Store: a.Store, Inbox: a.Inbox, Crew: a.Crew, Host: a.Host, Cards: localCards(a)},
		Search:    search.Services{Store: a.Store},
		Manage:    localManage(a),
		Setup:     localSetup(a),
		Preferences: preferences.Services{
			Store:       a.Store,
			Prefs:       a.Prefs,
			Integration: a.Integration,
			Disk:        a.Disk,
			Backups:     a.Backups,
			Passwords:   passwords.Services{Store: a.Store, Passwords: a.Passwords},
		},
		Plugins: localPlugins(a),
	}
}

func localPlugins(a *app.App) plugins.Services {
	asking := recipients.Services{Store: a.Store, Sharing: a.Sharing}
	return plugins.Services{
		Plugins:    a.Plugins,
		Recipients: asking,
		Skills:     skills.Services{Skills: a.Skills, Recipients: asking},
		Accounts:   servicetab.Services{Accounts: a.Accounts, Recipients: asking},
		Slack:      slack.Services{Store: a.Store, Slack: a.Slack},
	}
}

func localManage(a *app.App) manage.Services {
	return manage.Services{
		Store:     a.Store,
		Bots:      a.Bots,
		Groups:    a.Groups,
		Threads:   a.Threads,
		History:   a.History,
		Memories:  a.Memories,
		Plugins:   a.Plugins,
		Roster:    a.Roster,
		Workspace: a.Workspace,
		Setup:     localSetup(a),
	}
}

func localSetup(a *app.App) setup.Services {
	return setup.Services{Roster: a.Roster, App: a}
}
