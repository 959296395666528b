package agents

import (
	"context"
	"io/fs"

	"omacrew/computer/sandbox"
)

// Footprint is what an Agent needs of the person's files and variables, so that it works in a sandbox as it does in
// their terminal. Its zero value needs nothing. All paths are full ones.
type Footprint struct {
	// Variables are the names of those that it reads, such as its keys. A final * stands for any ending.
	Variables []string
	// Env is set for it in a sandbox.
	Env []string
	// Folders are where it keeps its state. A sandbox has folders of its own there. The first has the Native Sessions
	// and the Sign-in.
	Folders []StateFolder
	// Shown is what else it reads, such as the Skills that Agents share.
	Shown []string
	// Copies has files that it changes as it runs, with as much of the person's content as it needs. Each process
	// starts from that content.
	Copies map[string][]byte
	// SignIn is nil for an Agent that can have none of ours.
	SignIn *SignInFootprint
	// LoginCommand, if it has one, is the Message that signs such an Agent in for one Bot.
	LoginCommand string
	// SessionFiles, if set, lists the files of a Native Session, within a folder that is laid out as the first of
	// Folders that has Sessions.
	SessionFiles func(folder fs.FS, nativeSession string) []string
}

// StateFolder names what an Agent keeps in one of its folders. The name of a folder ends with a slash.
type StateFolder struct {
	Path string
	// Settings are the person's own, and cannot be changed in a sandbox. Blanks has the content of an empty one, for
	// each file among them that could make the Agent run something.
	Settings []string
	Blanks   map[string]string
	// Sessions hold Native Sessions, and Private whatever else tells of a Bot's work or is run by the Agent. Bots that
	// share a Sign-in share neither.
	Sessions, Private []string
}

// SignInFootprint says how an Agent keeps a sign-in.
type SignInFootprint struct {
	// Files hold it, in the first of the Agent's Folders. The first is there after every sign-in.
	Files []string
	// Keys is the first file with only the person's keys, and none of the tokens that a copy would sign out. It is used
	// without a Sign-in, unless it is nil.
	Keys []byte
	// Needed means that the person's own Agent works through such tokens.
	Needed bool
	// Providers have such tokens. For a Bot whose model is named PROVIDER/MODEL, they count instead of Needed.
	Providers []string
	// Env is set while a Sign-in is in use.
	Env []string
	// Elsewhere returns the variables that make the Agent keep its state below a folder, and where Files then are.
	Elsewhere func(folder string) (env []string, files string)
}

// SessionCarrier is an Agent whose Native Sessions are no plain files, but that can copy one itself.
type SessionCarrier interface {
	// CarrySession copies one of a working folder between a sandbox and the person's own state, which is the nil Box.
	CarrySession(ctx context.Context, nativeSession, folder string, from, to *sandbox.Box) error
}
