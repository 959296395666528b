package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"omacrew/computer/host/compositor"
	"omacrew/computer/host/input/layout"
	"omacrew/computer/host/verb"
	"omacrew/resources/i18n"
)

// maxText is in characters. It takes about half a minute.
const maxText = 2000

var addressField = verb.String("The window's address, from list_windows. It is focused first.")

type textArguments struct{ Address, Text string }

type typedReply struct {
	Typed   int    `json:"typed"`
	Address string `json:"address"`
}

func (in *Input) typeText() verb.Tool {
	return verb.Tool{
		Name:        "type_text",
		Title:       i18n.T("Type text"),
		Destructive: true,
		OpenWorld:   true,
		Description: "Type text into a window. It stops if the focus moves. If the keyboard layout lacks a character, nothing is typed.",
		Input: verb.Object(verb.Fields{
			"address": addressField,
			"text": verb.String(
				fmt.Sprintf("At most %d characters. A newline presses Enter, and a tab presses Tab.", maxText),
			),
		}, "address", "text"),
		Resolve: verb.Typed(func(ctx context.Context, _ verb.Caller, a textArguments) (verb.Action, error) {
			count := utf8.RuneCountInString(a.Text)
			if count == 0 || count > maxText {
				return verb.Action{}, fmt.Errorf("The text must have 1 to %d characters.", maxText)
			}
			if strings.ContainsFunc(
				a.Text,
				func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' },
			) {
				return verb.Action{}, errors.New(
					"The text may hold no control characters but newline and tab. Use press_key for other keys.",
				)
			}
			typing := func(l *layout.Layout) ([][]layout.Stroke, error) { return l.Type(a.Text) }
			on, w, err := in.resolveKeys(ctx, a.Address, typing)
			if err != nil {
				return verb.Action{}, err
			}
			return verb.Action{
				Summary: i18n.Sprintf(
					"Type %s into “%s”", i18n.Plural("%d character", "%d characters", count), nameOf(w),
				),
				Details: a.Text,
				Run: run(in, on, func(ctx context.Context, h *hand) (typedReply, error) {
					typed, err := h.enter(ctx, w, typing)
					if err != nil {
						err = fmt.Errorf("Typed %d of %d characters. %w", typed, count, err)
					}
					return typedReply{typed, w.Address.String()}, err
				}),
			}, nil
		}),
	}
}

type keyArguments struct{ Address, Key string }

type pressedReply struct {
	Pressed string `json:"pressed"`
	Address string `json:"address"`
}

func (in *Input) pressKey() verb.Tool {
	return verb.Tool{
		Name: "press_key", Title: i18n.T("Press a key"), Destructive: true, OpenWorld: true,
		Description: "Press one key or chord in a window. The desktop's own shortcuts apply.",
		Input: verb.Object(verb.Fields{
			"address": addressField,
			"key":     verb.String("Such as enter, escape, pagedown, f5, ctrl+l or ctrl+shift+tab."),
		}, "address", "key"),
		Resolve: verb.Typed(func(ctx context.Context, _ verb.Caller, a keyArguments) (verb.Action, error) {
			chord, err := layout.ParseChord(a.Key)
			if err != nil {
				return verb.Action{}, err
			}
			on, w, err := in.resolveKeys(ctx, a.Address, chordPlan(chord))
			if err != nil {
				return verb.Action{}, err
			}
			action := verb.Action{
				Summary: i18n.Sprintf("Press %s in “%s”", chord, nameOf(w)),
				Run: run(in, on, func(ctx context.Context, h *hand) (pressedReply, error) {
					_, err := h.enter(ctx, w, chordPlan(chord))
					return pressedReply{chord.String(), w.Address.String()}, err
				}),
			}
			if chord.IsText() { // or a password could be spelled out in the feed
				action.Summary, action.Details = i18n.Sprintf("Press a key in “%s”", nameOf(w)), chord.String()
			}
			return action, nil
		}),
	}
}

func (in *Input) resolveKeys(ctx context.Context, address string, p plan) (on host, w compositor.Window, err error) {
	on, err = in.openHost(ctx)
	if err != nil {
		return on, w, err
	}
	w, err = compositor.Find(ctx, on, address)
	if err != nil {
		return on, w, err
	}
	return on, w, cmp.Or(on.uncovered(ctx), on.rehearse(ctx, p))
}

func nameOf(w compositor.Window) string { return cmp.Or(w.Title, w.Class, w.Address.String()) }
