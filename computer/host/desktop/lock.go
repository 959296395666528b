package desktop

import (
	"cmp"
	"context"
	"errors"

	"omacrew/computer/host/session"
	"omacrew/computer/host/verb"
	"omacrew/resources/i18n"
)

func (d Desktop) lockScreen() verb.Tool {
	type reply struct {
		Locked bool `json:"locked"`
	}
	return verb.Tool{
		Name:        "lock_screen",
		Title:       i18n.T("Lock the screen"),
		Kind:        verb.Write,
		Destructive: true,
		Input:       verb.Object(nil),
		Description: "Lock the person's own desktop. Only they can unlock it.",
		Resolve: resolving(d, func(_ context.Context, s session.Session, _ struct{}) (verb.Action, error) {
			lock, err := lockShell, needOmarchy(s, "omarchy-system-lock")
			if generationOf(s) != omarchy4 {
				lock, err = lockHyprlock, needOmarchy(s, "omarchy-system-lock", "pgrep")
			}
			return action(i18n.T("Lock the screen"), func(ctx context.Context) (reply, error) {
				return reply{true}, lock(ctx, s)
			}), err
		}),
	}
}

// lockShell runs the person's own lock, which also locks their password manager. That succeeds whatever the shell
// answers, so the shell is asked.
func lockShell(ctx context.Context, s session.Session) error {
	if err := s.Launch(ctx, "omarchy-system-lock"); err != nil {
		return err
	}
	isLocked := func(ctx context.Context, s session.Session) (bool, error) {
		answer, err := s.Output(ctx, "omarchy-shell", "lock", "isLocked")
		return answer == "true", err
	}
	return settle(ctx, s, isLocked, true, errors.New("Omarchy did not lock the screen. Its lock may not be set up."))
}

// lockHyprlock detaches the script, so that a pause cannot kill the locker. Its exit status is that of a pkill.
func lockHyprlock(ctx context.Context, s session.Session) error {
	err := cmp.Or(s.Launch(ctx, "omarchy-system-lock"), errors.New("hyprlock did not start."))
	return settle(ctx, s, running("hyprlock"), true, err)
}
