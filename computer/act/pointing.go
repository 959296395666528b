package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"omacrew/computer/wayland"
)

const defaultNotches = 3

var (
	buttons = map[string]wayland.Button{
		"left": wayland.LeftButton, "right": wayland.RightButton, "middle": wayland.MiddleButton,
		"back": wayland.BackButton, "forward": wayland.ForwardButton,
	}
	directions = map[string]image.Point{"up": {Y: -1}, "down": {Y: 1}, "left": {X: -1}, "right": {X: 1}}
)

// ButtonNames lists what [Action.Button] can be.
func ButtonNames() []string { return slices.Sorted(maps.Keys(buttons)) }

func (a Action) button() (wayland.Button, error) {
	name := strings.ToLower(cmp.Or(a.Button, "left"))
	button, ok := buttons[name]
	if !ok {
		return 0, fmt.Errorf("button must be one of %s", strings.Join(ButtonNames(), ", "))
	}
	return button, nil
}

// pixel checks that a position is in the model's picture. An error calls the two fields by the given names.
func (p planner) pixel(x, y *int, names string) (image.Point, error) {
	if x == nil || y == nil {
		return image.Point{}, fmt.Errorf("it needs both %s", names)
	}
	at := image.Pt(*x, *y)
	size := p.scale.Picture
	if !at.In(image.Rectangle{Max: size}) {
		return image.Point{}, fmt.Errorf(
			"%v is off the Screen, where x is 0 to %d and y is 0 to %d", at, size.X-1, size.Y-1,
		)
	}
	return at, nil
}

// position checks a position in the model's picture, and returns the pixel of the Screen that it stands for.
func (p planner) position(x, y *int, names string) (image.Point, error) {
	at, err := p.pixel(x, y, names)
	if err != nil {
		return image.Point{}, err
	}
	return p.scale.ToScreen(at), nil
}

// pointerStep returns a step that uses the pointer with the action's modifiers held. It releases them even if that
// fails.
func (a Action) pointerStep(use func(context.Context, *wayland.Pointer) error, marks ...image.Point) (step, error) {
	modifiers, err := wayland.ParseModifiers(a.Modifiers)
	if err != nil {
		return step{}, err
	}
	return step{marks: marks, run: func(ctx context.Context, b *batch) error {
		err := b.seat.Hold(ctx, modifiers)
		if err == nil {
			err = use(ctx, b.seat.Pointer)
		}
		releaseErr := b.seat.Hold(ctx, 0)
		return cmp.Or(err, releaseErr)
	}}, nil
}

func (p planner) click(a Action) (step, error) {
	at, err := p.position(a.X, a.Y, "x and y")
	if err != nil {
		return step{}, err
	}
	button, err := a.button()
	if err != nil {
		return step{}, err
	}
	count := cmp.Or(a.Count, 1)
	if count < 1 || count > MaxClicks {
		return step{}, fmt.Errorf("count must be 1 to %d", MaxClicks)
	}
	return a.pointerStep(func(ctx context.Context, pointer *wayland.Pointer) error {
		return pointer.Click(ctx, at, button, count)
	}, at)
}

func (p planner) move(a Action) (step, error) {
	to, err := p.position(a.X, a.Y, "x and y")
	if err != nil {
		return step{}, err
	}
	return a.pointerStep(func(ctx context.Context, pointer *wayland.Pointer) error { return pointer.Move(ctx, to) })
}

func (p planner) drag(a Action) (step, error) {
	from, err := p.position(a.X, a.Y, "x and y")
	if err != nil {
		return step{}, err
	}
	to, err := p.position(a.ToX, a.ToY, "to_x and to_y")
	if err != nil {
		return step{}, err
	}
	button, err := a.button()
	if err != nil {
		return step{}, err
	}
	return a.pointerStep(func(ctx context.Context, pointer *wayland.Pointer) error {
		return pointer.Drag(ctx, from, to, button)
	}, from, to)
}

func (p planner) stroke(a Action) (step, error) {
	if len(a.Points) < 2 || len(a.Points) > MaxPoints {
		return step{}, fmt.Errorf("it needs 2 to %d points, each as [x, y]", MaxPoints)
	}
	var points []image.Point
	for _, pair := range a.Points {
		if len(pair) != 2 {
			return step{}, errors.New("each point must be [x, y]")
		}
		at, err := p.position(&pair[0], &pair[1], "x and y")
		if err != nil {
			return step{}, err
		}
		points = append(points, at)
	}
	button, err := a.button()
	if err != nil {
		return step{}, err
	}
	return a.pointerStep(func(ctx context.Context, pointer *wayland.Pointer) error {
		return pointer.Stroke(ctx, points, button)
	}, points[0], points[len(points)-1])
}

func (p planner) scroll(a Action) (step, error) {
	if a.X == nil && a.Y == nil {
		middle := p.scale.Picture.Div(2)
		a.X, a.Y = &middle.X, &middle.Y
	}
	at, err := p.position(a.X, a.Y, "x and y")
	if err != nil {
		return step{}, err
	}
	direction, ok := directions[strings.ToLower(a.Direction)]
	if !ok {
		return step{}, errors.New("direction must be up, down, left or right")
	}
	notches := cmp.Or(a.Amount, defaultNotches)
	if notches < 1 || notches > MaxNotches {
		return step{}, fmt.Errorf("amount must be 1 to %d", MaxNotches)
	}
	return a.pointerStep(func(ctx context.Context, pointer *wayland.Pointer) error {
		return pointer.Scroll(ctx, at, direction.Mul(notches))
	})
}
