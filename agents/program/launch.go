package program

import (
	"context"
	"os"
	"time"

	"omacrew/resources/i18n"
)

// LaunchDir makes a private folder below parent for the files of one process. It is the caller's to remove.
func LaunchDir(parent string) (string, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "")
}

// WithTimeout bounds a wait for the Agent of that name. The context's cause is in words for the person.
func WithTimeout(ctx context.Context, agent string, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, i18n.Errorf("%s did not answer within %d seconds.", agent, int(limit.Seconds())))
}
