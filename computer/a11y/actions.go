package a11y

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"omacrew/computer/outline"
)

// Action is one step of a batch.
type Action struct {
	// Action is one of [ActionNames].
	Action string `json:"action"`
	// Ref is what click, fill and select act on. It narrows read and outline to a subtree.
	Ref string `json:"ref,omitempty"`
	// Text is the new content or number for fill, and what wait waits for.
	Text string `json:"text,omitempty"`
	// Values are the labels that select chooses in a list, a combo box or tabs.
	Values []string `json:"values,omitempty"`
	// Seconds is how long wait waits, or with Text how long at most.
	Seconds float64 `json:"seconds,omitempty"`
	// From is the first line of an outline, or the first character to read, counting from 1.
	From int `json:"from,omitempty"`
}

const (
	maxWaitSeconds = 30
	maxFillBytes   = 1 << 20
)

// ActionNames lists the kinds of Action.
func ActionNames() []string { return []string{"outline", "click", "fill", "select", "read", "wait"} }

// Check refuses a batch with an action that could never run.
func Check(actions []Action) error {
	if err := outline.CheckCount(len(actions)); err != nil {
		return err
	}
	for i, action := range actions {
		if err := action.check(); err != nil {
			return outline.Invalid(i, action.Action, err)
		}
	}
	return nil
}

func (a Action) changesSomething() bool {
	return a.Action == "click" || a.Action == "fill" || a.Action == "select"
}

func (a Action) check() error {
	switch {
	case !slices.Contains(ActionNames(), a.Action):
		return fmt.Errorf("the actions are %s", strings.Join(ActionNames(), ", "))
	case a.changesSomething() && a.Ref == "":
		return errors.New("it needs a ref from the outline")
	case a.Action == "select" && len(a.Values) == 0:
		return errors.New("it needs values: the labels to choose")
	case a.Action == "wait" && strings.TrimSpace(a.Text) == "" && a.Seconds == 0:
		return errors.New("it needs text or seconds")
	case !(a.Seconds >= 0 && a.Seconds <= maxWaitSeconds):
		return fmt.Errorf("seconds must be from 0 to %d", maxWaitSeconds)
	case a.From < 0:
		return errors.New("from counts from 1")
	case len(a.Text) > maxFillBytes:
		return fmt.Errorf("text must be at most %d bytes", maxFillBytes)
	case !utf8.ValidString(a.Text) || strings.ContainsRune(a.Text, 0):
		return errors.New("text must be UTF-8 without NUL")
	}
	return nil
}
