package agents

import (
	"context"
	"time"
)

// Historian is an Agent whose Native Sessions can be browsed, including those that other programs began. Its methods
// may run the program, and call no model.
type Historian interface {
	// HistoryFolders lists the existing folders that have Native Sessions, the latest first.
	HistoryFolders(ctx context.Context) []string
	// NativeSessions lists those of a folder, the latest first.
	NativeSessions(ctx context.Context, folder string) ([]NativeSession, error)
	// ReadNativeSession retells one as [PersonSaid], [Text], [Break], [ToolCalled] and [ToolOutput].
	ReadNativeSession(ctx context.Context, folder, id string) ([]Event, error)
	DeleteNativeSession(ctx context.Context, folder, id string) error
}

// NativeSession describes an Agent's own record of a conversation.
type NativeSession struct {
	// ID serves as [Launch.NativeSession].
	ID, Title string
	Updated   time.Time
	Messages  int
}
