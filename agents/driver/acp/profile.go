package acp

import (
	"context"
	"embed"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/program"
)

// profile is what sets one ACP Agent apart. Its zero value is the protocol as written.
type profile struct {
	id, name string
	// programs are the names that it may have on PATH, and args make it speak ACP.
	programs, args []string
	// adapts is the Agent's own program, where ours is an adapter around that.
	adapts string
	// pinned is the version that passes the conformance suite, and own its program once installed.
	pinned program.Package
	own    string

	howToGet, howToSignIn string
	// signIn are the arguments for signing in from a terminal. Without them, the Agent is asked.
	signIn []string
	// signInCheck are the arguments with which it succeeds only if it is signed in. Claude Code's adapter reports no
	// account for a token that is in a variable.
	signInCheck []string
	// authMethod must be named before a session can begin.
	authMethod sdk.AuthMethodId

	// footprint is nil for a program that we do not know. With exportsSessions, it copies its Native Sessions itself.
	footprint       func(env []string) agents.Footprint
	exportsSessions bool

	// prepare adjusts a process before it starts.
	prepare func(*start) error
	// sessionMeta goes with each new or resumed session, and carries the Instructions.
	sessionMeta func(instructions string) sdk.Meta
	// savedCost reads the total from which a resumed session will count on.
	savedCost func(agents.Launch) (cost float64, found bool)
	// joinsPrompts means that a second prompt joins the Turn after its running tool call.
	joinsPrompts bool
	// takesStdio means that it is known to start stdio MCP servers.
	takesStdio bool
	// readInfo takes what the Agent tells of a running Turn only in the _meta of a session's information.
	readInfo func(*session, sdk.Meta)
	// readText takes a piece of text that is the Agent's own and not the model's, and reports whether it was that.
	readText func(s *session, words string, thinking bool) bool
	// lostMessage returns any Message that a piece of the retelling shows the Agent to drop as it resumes.
	lostMessage func(retold string) string
	// personsWords takes out of a retold Message what the Agent has added itself.
	personsWords func(retold string) string
	// errorText matches a piece of text in which the Agent may be saying its own error. With endsErrorsAsUsual, nothing
	// but that text at the end of a Turn shows that it has failed.
	errorText         *regexp.Regexp
	endsErrorsAsUsual bool
	// tokensInChunks means that it counts each model call's tokens in the _meta of a piece of text.
	tokensInChunks bool
	// tokensAreTotals means that the answer to a prompt counts all the tokens of the process, and not those of the
	// Turn.
	tokensAreTotals bool
	// reviewPrefix begins the id of a call that is a model's review of another.
	reviewPrefix string
	// nameInID finds a tool's name in the id of its call, for an Agent that gives it nowhere else.
	nameInID *regexp.Regexp
	// wholeThoughts means that each piece of thinking is a paragraph under a bold heading, which may be empty.
	wholeThoughts bool
	// ignoresEOF means that it has to be signalled to end.
	ignoresEOF bool
	// fork copies the session that a process was started on, up to the end of the reply with that id. It is nil for an
	// Agent that cannot, and is called off the session's Loop.
	fork func(ctx context.Context, s *session, reply string) (agents.Forked, error)
	// terminal, if set, completes the command line that opens a session in the Agent's own interface. It follows prepare.
	terminal func(*start) error
	// extend adds the Agent's own methods.
	extend func(*session)

	// compact is the command that summarises a session, and moreFolders says that prepare passes those on.
	compact     string
	moreFolders bool
	// unasked means that it runs commands without asking as it comes, and unaskedModes that it does in those.
	unasked      bool
	unaskedModes []string
	// internalCommands serve the Agent's own terminal, accounts or developers, and are of no use in a Thread.
	internalCommands []string
}

// isInternal reports whether a command is left out of the list that the person sees. It still works if typed.
func (p profile) isInternal(command string) bool {
	first, _, _ := strings.Cut(command, " ") // Gemini lists each form of a command
	return strings.HasPrefix(first, "_") || slices.Contains(p.internalCommands, first)
}

// start is a process that is about to start.
type start struct {
	agents.Launch
	args []string
	// dir is a private folder for its files.
	dir string
	// throwaway means that it only looks around, and should leave nothing behind.
	throwaway bool
	// errand, if set, is called in place of beginning or resuming a session.
	errand func(*session)
	// inTerminal means that it speaks no ACP, but shows the Agent's own interface.
	inTerminal bool
	// server is the address of opencode's HTTP server.
	server url.URL

	// instructed means that prepare has passed on the Instructions, and hasServers the MCP servers.
	instructed, hasServers bool
	// whenReady, if prepare has set it, is called once the session has begun.
	whenReady func(*session)
	// trust is set by prepare where trust is fixed for the process, and warning if that costs the Bot our tools.
	trust   *agents.Selector
	warning string
}

//go:embed pinned/*/package*.json
var pinnedFiles embed.FS

func pinned(id, title string, megabytes int) program.Package {
	files, _ := fs.Sub(pinnedFiles, "pinned/"+id) // the name is valid
	return program.Package{Title: title, Files: files, MB: megabytes}
}
