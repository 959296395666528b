package browser

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omacrew/computer/browser/dom"
	"omacrew/computer/outline"
)

const (
	// maxWait is the longest that one wait action may take.
	maxWait = 30 * time.Second
	// maxTyped is the most characters that are typed key by key.
	maxTyped = 2000
)

// Action is one step of a batch, decoded from a model's JSON.
type Action struct {
	// Action is one of [ActionNames].
	Action string `json:"action"`
	// Ref or else Name says which element it is for. Within narrows a Name to the row or section with those words.
	Ref    string `json:"ref,omitempty"`
	Name   string `json:"name,omitempty"`
	Within string `json:"within,omitempty"`
	// To is the reference or the name of where a drag ends.
	To string `json:"to,omitempty"`
	// URL is for navigate and new_tab, in any form that [Address] takes.
	URL string `json:"url,omitempty"`
	// Text is what to enter, to select, to look or to wait for, a script, or the answer to a prompt.
	Text string `json:"text,omitempty"`
	// Password is the name of a stored one, which fill enters instead of Text.
	Password string `json:"password,omitempty"`
	// Values are the labels or values of the options to select.
	Values []string `json:"values,omitempty"`
	// Files are to upload, relative to [Config.Dir] unless absolute.
	Files []string `json:"files,omitempty"`
	// Key is a key or a chord to press, or the modifiers to hold during a click.
	Key string `json:"key,omitempty"`
	// Button is one of [ButtonNames], and Count the number of its clicks.
	Button string `json:"button,omitempty"`
	Count  int    `json:"count,omitempty"`
	// Direction is one of [Directions], and Amount how many times the view's size to scroll.
	Direction string  `json:"direction,omitempty"`
	Amount    float64 `json:"amount,omitempty"`
	// Seconds is how long to wait, or how long at most for Text to be there, or to be Gone.
	Seconds float64 `json:"seconds,omitempty"`
	Gone    bool    `json:"gone,omitempty"`
	// Refs draws the references on a screenshot.
	Refs bool `json:"refs,omitempty"`
	// Request is a number from the list of requests.
	Request int `json:"request,omitempty"`
	// Tab is a number from the list of tabs. Without one, close_tab closes the current tab.
	Tab    int   `json:"tab,omitempty"`
	Accept *bool `json:"accept,omitempty"`
	// From is the first line of an outline, the first character to read or the first match, counting from 1.
	From int `json:"from,omitempty"`
}

// ActionNames lists the values of [Action.Action].
func ActionNames() []string {
	return []string{
		"navigate", "back", "reload", "outline", "find", "read", "screenshot",
		"click", "hover", "drag", "scroll", "fill", "type", "press", "select", "select_text", "upload", "wait",
		"console", "network", "evaluate", "tabs", "switch_tab", "new_tab", "close_tab", "dialog",
	}
}

// ButtonNames lists the values of [Action.Button].
func ButtonNames() []string { return []string{"left", "right", "middle"} }

// Directions lists the values of [Action.Direction].
func Directions() []string { return []string{"up", "down", "left", "right"} }

var (
	// needTarget are the actions that are nothing without one.
	needTarget = []string{"click", "hover", "drag", "fill", "select", "upload"}
	// onlyLook are those that leave the page as it is.
	onlyLook = []string{"outline", "find", "read", "screenshot", "console", "network", "tabs"}

	purposes = map[string]dom.Purpose{
		"fill":        dom.ToType,
		"type":        dom.ToType,
		"select_text": dom.ToType,
		"select":      dom.ToSelect,
		"upload":      dom.ToUpload,
		"read":        dom.ToRead,
		"outline":     dom.ToRead,
		"scroll":      dom.ToRead,
		"screenshot":  dom.ToRead,
	}
)

func (a Action) target() target {
	return target{ref: a.Ref, name: strings.TrimSpace(a.Name), within: a.Within, purpose: purposes[a.Action]}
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

func (a Action) check() error {
	switch {
	case !slices.Contains(ActionNames(), a.Action):
		return fmt.Errorf("the actions are %s", strings.Join(ActionNames(), ", "))
	case !a.target().isSet() && slices.Contains(needTarget, a.Action):
		return errors.New("it needs a ref from the outline, or a name")
	case a.From < 0 || a.Tab < 0 || a.Request < 0:
		return errors.New("from, tab and request count from 1")
	}
	return a.checkFields()
}

func (a Action) checkFields() (err error) {
	switch name := a.Action; {
	case name == "navigate" && a.URL == "":
		err = errors.New("it needs a url")
	case name == "navigate", name == "new_tab" && a.URL != "":
		_, err = Address(a.URL)
	case name == "click" && (a.Button != "" && !slices.Contains(ButtonNames(), a.Button) || a.Count < 0 || a.Count > 3):
		err = errors.New("button is left, right or middle, and count 1 to 3")
	case name == "click":
		_, err = parseModifiers(a.Key)
	case name == "drag" && a.To == "":
		err = errors.New("it needs to: the ref or the name of where to drop")
	case name == "scroll" && !slices.Contains(Directions(), a.Direction) && (a.Direction != "" || !a.target().isSet()):
		err = errors.New("it needs a direction (up, down, left or right), or something to bring into view")
	case name == "scroll" && a.Amount < 0:
		err = errors.New("amount cannot be negative; use the other direction")
	case name == "select" && len(a.Values) == 0:
		err = errors.New("it needs values: the labels of the options")
	case name == "upload" && (len(a.Files) == 0 || slices.Contains(a.Files, "")):
		err = errors.New("it needs the paths of files")
	case name == "press":
		_, err = parseChord(a.Key)
	case name == "type" && (a.Text == "" || utf8.RuneCountInString(a.Text) > maxTyped):
		err = fmt.Errorf("it needs text of up to %d characters; for more, use fill", maxTyped)
	case slices.Contains([]string{"find", "select_text", "evaluate"}, name) && strings.TrimSpace(a.Text) == "":
		err = errors.New("it needs text")
	case name == "wait" && (a.Seconds < 0 || a.Seconds > maxWait.Seconds() || a.Seconds == 0 && a.Text == ""):
		err = fmt.Errorf("it needs text to wait for, or seconds, up to %v", maxWait.Seconds())
	case name == "switch_tab" && a.Tab == 0:
		err = errors.New("it needs a tab from the list that tabs gives")
	case name == "dialog" && a.Accept == nil:
		err = errors.New("it needs accept, true or false")
	}
	return err
}
