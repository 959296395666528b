package browser

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"omacrew/computer/outline"
)

// maxWait is the longest that one wait action may take.
const maxWait = 30 * time.Second

// Action is one step of a batch, decoded from a model's JSON.
type Action struct {
	// Action is one of [ActionNames].
	Action string `json:"action"`
	// Ref is what click, fill, select and upload act on. It aims press, and narrows read and outline.
	Ref string `json:"ref,omitempty"`
	// URL is for navigate and new_tab, in any form that [Address] takes.
	URL string `json:"url,omitempty"`
	// Text is a field's whole new content, what wait looks for, or the answer to a prompt.
	Text string `json:"text,omitempty"`
	// Values are the labels or values of the options to select.
	Values []string `json:"values,omitempty"`
	// Files are to upload, relative to [Config.Dir] unless absolute.
	Files []string `json:"files,omitempty"`
	// Key is one of [KeyNames], alone or after "Shift+".
	Key string `json:"key,omitempty"`
	// Seconds is how long to wait, or how long at most for Text.
	Seconds float64 `json:"seconds,omitempty"`
	// Tab is a number from the list of tabs. Without one, close_tab closes the current tab.
	Tab    int   `json:"tab,omitempty"`
	Accept *bool `json:"accept,omitempty"`
	// From is the first line of an outline, or the first character to read, counting from 1.
	From int `json:"from,omitempty"`
}

// ActionNames lists the values of [Action.Action].
func ActionNames() []string {
	return []string{
		"outline", "navigate", "back", "click", "fill", "select", "upload", "press", "read", "wait",
		"tabs", "switch_tab", "new_tab", "close_tab", "dialog",
	}
}

// Check refuses a batch with an action that could never run. It needs no Chromium.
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

func (a Action) check() (err error) {
	switch name := a.Action; {
	case !slices.Contains(ActionNames(), name):
		err = fmt.Errorf("the actions are %s", strings.Join(ActionNames(), ", "))
	case a.Ref == "" && slices.Contains([]string{"click", "fill", "select", "upload"}, name):
		err = errors.New("it needs a ref from the outline")
	case a.From < 0 || a.Tab < 0:
		err = errors.New("from and tab count from 1")
	case name == "navigate" && a.URL == "":
		err = errors.New("it needs a url")
	case name == "navigate", name == "new_tab" && a.URL != "":
		_, err = Address(a.URL)
	case name == "select" && len(a.Values) == 0:
		err = errors.New("it needs values: the labels of the options")
	case name == "upload" && (len(a.Files) == 0 || slices.Contains(a.Files, "")):
		err = errors.New("it needs the paths of files")
	case name == "press":
		_, err = parseKey(a.Key)
	case name == "wait" && (a.Seconds < 0 || a.Seconds > maxWait.Seconds() || a.Seconds == 0 && a.Text == ""):
		err = fmt.Errorf("it needs text to wait for, or seconds, up to %v", maxWait.Seconds())
	case name == "switch_tab" && a.Tab == 0:
		err = errors.New("it needs a tab from the list that tabs gives")
	case name == "dialog" && a.Accept == nil:
		err = errors.New("it needs accept, true or false")
	}
	return err
}
