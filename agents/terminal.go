package agents

import (
	"context"

	"omacrew/computer/process"
)

// Interactive is an Agent whose Native Sessions the person may be able to open in its own interface for terminals.
type Interactive interface {
	// HasTerminal says whether this one can. It never waits.
	HasTerminal() bool
	// InTerminal prepares the process that shows [Launch.NativeSession], in the Launch's sandbox and without its
	// Servers. It fails rather than leave out a mode. The caller starts the process, and cleans up once it has ended.
	InTerminal(launch Launch) (spec process.Spec, cleanUp func(), err error)
	// Retell reads [Launch.NativeSession] as [Historian.ReadNativeSession] does. It adds [Offered] if the Agent has
	// modes, and a [ForkPoint] if it has one for the end. It may run the program, calls no model, and is bounded in time.
	Retell(ctx context.Context, launch Launch) ([]Event, error)
}
