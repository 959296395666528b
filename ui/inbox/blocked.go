package inbox

import (
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/setup"
)

// remedyOf labels the way forward, inside the sandbox, of a [store.Blocked] Request.
func remedyOf(request store.Request) string {
	switch kind, _ := request.Obstacle(); kind {
	case store.NoSignIn:
		return i18n.T("Sign In…")
	case store.RefusedFolder:
		return i18n.T("Choose a Folder…")
	case store.NoSandbox, store.NoLogin:
	}
	return i18n.T("Try Again")
}

// remedy takes that way, and reports false if it is only to approve.
func (c *card) remedy() bool {
	column, request := c.column, c.request
	switch kind, about := request.Obstacle(); kind {
	case store.NoSignIn:
		agent, name, _ := strings.Cut(about, ":")
		column.views.Do(column.Root, func() error { return setup.SignIn(column.services.Setup, agent, name) })
	case store.RefusedFolder:
		files.ChooseFolder(c.Root, i18n.T("Choose a Folder"), func(folder string) {
			actor := column.views.Actor()
			column.views.Do(
				column.Root,
				func() error { return column.services.Inbox.Choose(actor, request, nil, folder) },
			)
		})
	case store.NoSandbox, store.NoLogin:
		return false
	}
	return true
}
