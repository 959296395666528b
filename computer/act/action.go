package act

import (
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omacrew/computer"
	"omacrew/computer/browser"
	"omacrew/computer/delay"
	"omacrew/computer/outline"
	"omacrew/computer/sway"
	"omacrew/computer/vision"
	"omacrew/computer/wayland"
)

// Limits on one batch.
const (
	MaxActions = outline.MaxActions
	// MaxText is the number of characters that one type action may have.
	MaxText    = 10_000
	MaxClicks  = 3
	MaxNotches = 50
	MaxPoints  = 200
	// MaxWait is the most seconds that one wait action may take.
	MaxWait = 20
	maxZoom = 4
)

// Action is one step of a batch. Fields that its kind does not use are ignored.
type Action struct {
	// Action is one of [ActionNames].
	Action string `json:"action"`

	// X and Y are needed by click, move, drag and zoom. Without them, scroll aims at the middle of the Screen.
	X *int `json:"x,omitempty"`
	Y *int `json:"y,omitempty"`
	// ToX and ToY are where a drag ends.
	ToX *int `json:"to_x,omitempty"`
	ToY *int `json:"to_y,omitempty"`

	// Points are those of a stroke, each as x and y.
	Points [][]int `json:"points,omitempty"`

	Width  int `json:"width,omitempty"`  // zoom
	Height int `json:"height,omitempty"` // zoom

	Button    string `json:"button,omitempty"`    // click, drag: one of [ButtonNames]
	Count     int    `json:"count,omitempty"`     // click
	Modifiers string `json:"modifiers,omitempty"` // click, drag, scroll: such as "ctrl+shift"

	Direction string `json:"direction,omitempty"` // scroll: up, down, left or right
	Amount    int    `json:"amount,omitempty"`    // scroll: notches of the wheel

	Text    string  `json:"text,omitempty"`    // type, write_clipboard
	Key     string  `json:"key,omitempty"`     // key
	URL     string  `json:"url,omitempty"`     // open_url
	Seconds float64 `json:"seconds,omitempty"` // wait
	// Fresh makes a screenshot send the picture even if it has not changed.
	Fresh bool `json:"fresh,omitempty"`

	// Window or else Title, of which a part will do, is what focus_window and close_window act on.
	Window sway.WindowID `json:"window,omitempty"`
	Title  string        `json:"title,omitempty"`

	App  string   `json:"app,omitempty"`  // open_app: a desktop id or a program
	Args []string `json:"args,omitempty"` // open_app
}

// step is an action that has been checked and is ready to run.
type step struct {
	run func(context.Context, *batch) error
	// onlyLooks means that the step changes nothing on the Screen. Such a step must not use the seat, which the
	// batch may not hold.
	onlyLooks bool
	// marks are the points on the Screen that a replay highlights for this step.
	marks []image.Point
}

// planner checks actions and turns them into steps. Actions give positions in the model's picture, which can be
// smaller than the Screen, so a plan holds only for one size of Screen.
type planner struct {
	computer *computer.Computer
	scale    vision.Scale
}

const zoomAction = "zoom"

var planners = map[string]func(planner, Action) (step, error){
	"screenshot":      planner.screenshot,
	zoomAction:        planner.zoom,
	"wait":            planner.wait,
	"click":           planner.click,
	"move":            planner.move,
	"drag":            planner.drag,
	"stroke":          planner.stroke,
	"scroll":          planner.scroll,
	"type":            planner.typing,
	"key":             planner.key,
	"list_windows":    planner.listWindows,
	"focus_window":    planner.focusWindow,
	"close_window":    planner.closeWindow,
	"read_clipboard":  planner.readClipboard,
	"write_clipboard": planner.writeClipboard,
	"open_url":        planner.openURL,
	"open_app":        planner.openApp,
}

// ActionNames lists the kinds of [Action].
func ActionNames() []string { return slices.Sorted(maps.Keys(planners)) }

// plan checks a whole batch for a Screen of the given size. Its errors are worded for the model, as are those of
// the steps.
func plan(c *computer.Computer, size image.Point, actions []Action) ([]step, error) {
	if err := outline.CheckCount(len(actions)); err != nil {
		return nil, err
	}
	p := planner{computer: c, scale: vision.ScaleOf(size)}
	var steps []step
	for i, action := range actions {
		planAction, ok := planners[action.Action]
		if !ok {
			err := fmt.Errorf("there is no such action; use one of %s", strings.Join(ActionNames(), ", "))
			return nil, outline.Invalid(i, action.Action, err)
		}
		next, err := planAction(p, action)
		if err != nil {
			return nil, outline.Invalid(i, action.Action, err)
		}
		steps = append(steps, next)
	}
	return steps, nil
}

// screenshot takes no picture itself, because the batch ends with one.
func (planner) screenshot(a Action) (step, error) {
	return step{onlyLooks: true, run: func(_ context.Context, b *batch) error {
		if a.Fresh {
			b.call.ForgetPicture()
		}
		return nil
	}}, nil
}

func (p planner) zoom(a Action) (step, error) {
	corner, err := p.pixel(a.X, a.Y, "x and y")
	if err != nil {
		return step{}, err
	}
	if a.Width < 1 || a.Height < 1 {
		return step{}, errors.New("it needs a width and a height")
	}
	region := image.Rectangle{Min: corner, Max: corner.Add(image.Pt(a.Width, a.Height))}
	size := p.scale.Picture
	if a.Width > size.X-corner.X || a.Height > size.Y-corner.Y {
		return step{}, fmt.Errorf("the region %v reaches off the Screen, which is %dx%d", region, size.X, size.Y)
	}
	factor := min(size.X/a.Width, size.Y/a.Height, maxZoom)
	return step{onlyLooks: true, run: func(ctx context.Context, b *batch) error {
		return b.call.Capture(ctx, func(picture wayland.Picture) error {
			enlarged, err := picture.Scaled(p.scale.AreaOnScreen(region), region.Size().Mul(factor))
			if err != nil {
				return err
			}
			png, err := enlarged.PNG()
			if err != nil {
				return err
			}
			b.zooms = append(b.zooms, png)
			b.remark(
				fmt.Sprintf(
					"Picture %d is %v, enlarged %d times. Give positions in the whole Screen's pixels, not in its.",
					len(b.zooms),
					region,
					factor,
				),
			)
			return nil
		})
	}}, nil
}

func (planner) wait(a Action) (step, error) {
	if a.Seconds <= 0 || a.Seconds > MaxWait {
		return step{}, fmt.Errorf("seconds must be above 0 and at most %d", MaxWait)
	}
	return step{onlyLooks: true, run: func(ctx context.Context, _ *batch) error {
		return delay.For(ctx, time.Duration(a.Seconds*float64(time.Second)))
	}}, nil
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (planner) typing(a Action) (step, error) {
	text := lineEndings.Replace(a.Text)
	if err := wayland.CheckText(text); err != nil {
		return step{}, err
	}
	characters := []rune(text)
	if len(characters) == 0 || len(characters) > MaxText {
		return step{}, fmt.Errorf("text must have 1 to %d characters, and has %d", MaxText, len(characters))
	}
	return step{run: func(ctx context.Context, b *batch) error { return b.seat.Type(ctx, characters) }}, nil
}

func (planner) key(a Action) (step, error) {
	chord, err := wayland.ParseChord(a.Key)
	if err != nil {
		return step{}, fmt.Errorf(`%w; give one key or chord, such as "Return", "Page_Down" or "ctrl+l"`, err)
	}
	return step{run: func(ctx context.Context, b *batch) error { return b.seat.Press(ctx, chord) }}, nil
}

// readClipboard changes nothing, but still needs the seat. All Screens share one clipboard, so this keeps a Bot from
// reading it between another Bot's copy and paste, or while the person has control.
func (planner) readClipboard(Action) (step, error) {
	return step{run: func(ctx context.Context, b *batch) error {
		text, err := b.seat.Clipboard.Text(ctx)
		if err != nil {
			return err
		}
		if text == "" {
			b.remark("The clipboard has no text.")
		} else {
			b.remark(fmt.Sprintf("The clipboard has: %q", text))
		}
		return nil
	}}, nil
}

func (planner) writeClipboard(a Action) (step, error) {
	if len(a.Text) > wayland.MaxClipboard {
		return step{}, fmt.Errorf("text must be at most %d MiB", wayland.MaxClipboard>>20)
	}
	return step{run: func(ctx context.Context, b *batch) error {
		return b.seat.Clipboard.Set(ctx, wayland.TextContent(a.Text), nil)
	}}, nil
}

func (planner) openURL(a Action) (step, error) {
	address, err := browser.Address(a.URL)
	if err != nil {
		return step{}, err
	}
	return step{run: func(ctx context.Context, b *batch) error { return b.seat.OpenURL(ctx, address) }}, nil
}

func (p planner) openApp(a Action) (step, error) {
	if a.App == "" {
		return step{}, errors.New("it needs app, a desktop id or a program")
	}
	command, err := p.computer.AppCommand(a.App, a.Args)
	if err != nil {
		return step{}, err
	}
	// Chromium is opened as the shared browser. A copy that one Bot started would lack the shared logins, and
	// would capture the windows of the next Bot to start one.
	if filepath.Base(command[0]) == browser.Program {
		return p.openURL(Action{URL: addressIn(a.Args)})
	}
	return step{run: func(ctx context.Context, b *batch) error {
		remark, err := b.seat.OpenApp(ctx, command)
		b.remark(remark)
		return err
	}}, nil
}

// addressIn returns the page that Chromium would open with these arguments: the first that is not an option.
func addressIn(args []string) string {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			return arg
		}
	}
	return "about:blank"
}
