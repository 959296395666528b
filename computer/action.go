package computer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/computer/browser"
	"omacrew/computer/wayland"
)

// Limits on one batch.
const (
	MaxActions = 50
	// MaxText is the number of characters that one type action may have.
	MaxText    = 10_000
	MaxClicks  = 3
	MaxNotches = 50
)

const defaultNotches = 3

// Action is one step of a batch. Fields that its kind does not use are ignored.
type Action struct {
	// Action is one of [ActionNames].
	Action string `json:"action"`

	// X and Y are needed by click. Without them, scroll aims at the middle of the Screen.
	X *int `json:"x,omitempty"`
	Y *int `json:"y,omitempty"`

	Button string `json:"button,omitempty"` // click: left, right or middle
	Count  int    `json:"count,omitempty"`  // click

	Direction string `json:"direction,omitempty"` // scroll: up, down, left or right
	Amount    int    `json:"amount,omitempty"`    // scroll: notches of the wheel

	Text string `json:"text,omitempty"` // type
	Key  string `json:"key,omitempty"`  // key
	URL  string `json:"url,omitempty"`  // open_url

	App  string   `json:"app,omitempty"`  // open_app: a desktop id or a program
	Args []string `json:"args,omitempty"` // open_app
}

// step is an action that has been checked. It may return a remark for the model.
type step func(context.Context, *screen) (remark string, err error)

const screenshotAction = "screenshot"

var planners = map[string]func(Config, Action) (step, error){
	screenshotAction: planScreenshot,
	"click":          planClick,
	"type":           planType,
	"key":            planKey,
	"scroll":         planScroll,
	"open_url":       planOpenURL,
	"open_app":       planOpenApp,
}

// ActionNames lists the kinds of [Action].
func ActionNames() []string { return slices.Sorted(maps.Keys(planners)) }

// plan checks a whole batch. Its errors are for the model, as are those of the steps.
func (c Config) plan(actions []Action) ([]step, error) {
	if len(actions) == 0 || len(actions) > MaxActions {
		return nil, fmt.Errorf("Nothing was done: a batch takes 1 to %d actions, and this one has %d.", MaxActions, len(actions))
	}
	steps := make([]step, len(actions))
	for i, action := range actions {
		err := fmt.Errorf("there is no such action; use one of %s", strings.Join(ActionNames(), ", "))
		if planner := planners[action.Action]; planner != nil {
			steps[i], err = planner(c, action)
		}
		if err != nil {
			return nil, fmt.Errorf("Nothing was done. Action %d (%q) is invalid: %w", i+1, action.Action, err)
		}
	}
	return steps, nil
}

// planScreenshot has nothing to do, as every batch ends with a picture.
func planScreenshot(Config, Action) (step, error) {
	return func(context.Context, *screen) (string, error) { return "", nil }, nil
}

var buttons = map[string]wayland.Button{"left": wayland.LeftButton, "right": wayland.RightButton, "middle": wayland.MiddleButton}

func planClick(_ Config, a Action) (step, error) {
	at, err := a.position()
	button, count := buttons[strings.ToLower(cmp.Or(a.Button, "left"))], cmp.Or(a.Count, 1)
	switch {
	case err != nil:
		return nil, err
	case button == 0:
		return nil, errors.New("button must be left, right or middle")
	case count < 1 || count > MaxClicks:
		return nil, fmt.Errorf("count must be 1 to %d", MaxClicks)
	}
	return func(ctx context.Context, s *screen) (string, error) {
		return "", s.pointer.Click(ctx, at, button, count)
	}, nil
}

var directions = map[string]image.Point{"up": {Y: -1}, "down": {Y: 1}, "left": {X: -1}, "right": {X: 1}}

func planScroll(_ Config, a Action) (step, error) {
	if a.X == nil && a.Y == nil {
		a.X, a.Y = new(Width/2), new(Height/2)
	}
	at, err := a.position()
	direction, known := directions[strings.ToLower(a.Direction)]
	notches := cmp.Or(a.Amount, defaultNotches)
	switch {
	case err != nil:
		return nil, err
	case !known:
		return nil, errors.New("direction must be up, down, left or right")
	case notches < 1 || notches > MaxNotches:
		return nil, fmt.Errorf("amount must be 1 to %d", MaxNotches)
	}
	return func(ctx context.Context, s *screen) (string, error) {
		return "", s.pointer.Scroll(ctx, at, direction.Mul(notches))
	}, nil
}

func (a Action) position() (image.Point, error) {
	if a.X == nil || a.Y == nil {
		return image.Point{}, errors.New("it needs both x and y")
	}
	at := image.Pt(*a.X, *a.Y)
	if !at.In(image.Rectangle{Max: screenSize}) {
		return at, fmt.Errorf("%v is off the Screen, where x is 0 to %d and y is 0 to %d", at, Width-1, Height-1)
	}
	return at, nil
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func planType(_ Config, a Action) (step, error) {
	text := lineEndings.Replace(a.Text)
	if err := wayland.CheckText(text); err != nil {
		return nil, err
	}
	characters := []rune(text)
	if len(characters) == 0 || len(characters) > MaxText {
		return nil, fmt.Errorf("text must have 1 to %d characters, and has %d", MaxText, len(characters))
	}
	return func(ctx context.Context, s *screen) (string, error) { return "", s.typeText(ctx, characters) }, nil
}

func planKey(_ Config, a Action) (step, error) {
	chord, err := wayland.ParseChord(a.Key)
	if err != nil {
		return nil, fmt.Errorf(`%w; give one key or chord, such as "Return", "Page_Down" or "ctrl+l"`, err)
	}
	return func(ctx context.Context, s *screen) (string, error) {
		if _, err := s.keyTarget(); err != nil {
			return "", err
		}
		return "", s.desktop.keyboard.Press(ctx, chord)
	}, nil
}

func planOpenURL(_ Config, a Action) (step, error) {
	address, err := browser.Address(a.URL)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, s *screen) (string, error) { return "", s.openURL(ctx, address) }, nil
}

func planOpenApp(c Config, a Action) (step, error) {
	if a.App == "" {
		return nil, errors.New("it needs app, a desktop id or a program")
	}
	command, err := c.appCommand(a.App, a.Args)
	if err != nil {
		return nil, err
	}
	// A Chromium of the Bot's own would lack the shared logins, and would take in the windows of the next Bot's.
	if filepath.Base(command[0]) == browser.Program {
		address := "about:blank"
		if i := slices.IndexFunc(a.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); i >= 0 {
			address = a.Args[i]
		}
		return planOpenURL(c, Action{URL: address})
	}
	return func(ctx context.Context, s *screen) (string, error) { return s.openApp(ctx, command) }, nil
}
