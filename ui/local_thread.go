package ui

import (
	"omacrew/agents/app"
	"omacrew/ui/composer"
	"omacrew/ui/course"
	"omacrew/ui/decide"
	"omacrew/ui/inbox"
	"omacrew/ui/quickask"
	"omacrew/ui/receipt"
	"omacrew/ui/review"
	"omacrew/ui/screen"
	"omacrew/ui/thread"
)

func localThread(a *app.App) thread.Services {
	return thread.Services{
		Store:     a.Store,
		Inbox:     a.Inbox,
		Crew:      a.Crew,
		Budget:    a.Budget,
		Bots:      a.Bots,
		Threads:   a.Threads,
		Messages:  a.Messages,
		Roster:    a.Roster,
		Workspace: a.Workspace,
		Computer:  a.Computer,
		Entries:   a.Store,
		Reviews:   a.Changes.Reviews,

		Composer: localComposer(a),
		Course:   course.Services{Forks: a.Forks, Crew: a.Crew, Terminals: a.Terminals},
		Cards:    localCards(a),
		Screen:   screen.Services{Computer: a.Computer},
		Replay:   screen.ReplayServices{Store: a.Store},
		Review: review.Services{
			Reviews:  a.Changes.Reviews,
			Store:    a.Store,
			Opinions: a.Opinions,
			Decide:   localDecide(a),
		},
		Receipt: receipt.Services{Receipts: a.Receipts, Decide: localDecide(a)},
		Manage:  localManage(a),
		Setup:   localSetup(a),
	}
}

func localDecide(a *app.App) decide.Services {
	return decide.Services{Undoer: a.Changes.Undoer, Committer: a.Committer, Publisher: a.Publisher, Merger: a.Merger}
}

func localComposer(a *app.App) composer.Services {
	return composer.Services{Store: a.Store, Drafts: a.Drafts, Messages: a.Messages, Workspace: a.Workspace}
}

func localCards(a *app.App) inbox.Services {
	return inbox.Services{Inbox: a.Inbox, Computer: a.Computer, Setup: localSetup(a)}
}

func localQuickAsk(a *app.App) quickask.Services {
	return quickask.Services{
		Store: a.Store, Crew: a.Crew, Threads: a.Threads, Workspace: a.Workspace,
		Composer: localComposer(a), Cards: localCards(a),
	}
}
