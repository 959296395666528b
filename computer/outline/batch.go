package outline

import "fmt"

// Invalid is the error for a batch with an action, counted from 0, that could never run.
func Invalid(index int, action string, reason error) error {
	return fmt.Errorf("Nothing was done. Action %d (%q) is invalid: %w", index+1, action, reason)
}

// Failed is the error for a batch of count actions that ended at one, counted from 0.
func Failed(index, count int, action string, reason error) error {
	return fmt.Errorf("Action %d of %d (%s) failed, with %d done before it and none run after it: %w",
		index+1, count, action, index, reason)
}

// MaxActions is the most actions in a batch.
const MaxActions = 50

// CheckCount refuses a batch that is empty or too long.
func CheckCount(count int) error {
	if count == 0 || count > MaxActions {
		return fmt.Errorf("Nothing was done: a batch takes 1 to %d actions, and this one has %d.", MaxActions, count)
	}
	return nil
}
