package a11y

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

func (b *Bus) fill(ctx context.Context, w *widget, text string) error {
	switch role := w.role.aria(); {
	case w.offers(valueInterface) && (role == "slider" || role == "spinbutton"):
		return b.setNumber(ctx, w, text)
	case w.editable():
		return b.command(ctx, w.object, editableInterface, "SetTextContents", text)
	case role == "textbox":
		return errors.New("this textbox is read-only")
	}
	return errors.New("only a textbox, a slider or a spinbutton can be filled")
}

func (b *Bus) setNumber(ctx context.Context, w *widget, text string) error {
	var least, most float64
	if err := b.ask(ctx, w.object, property(valueInterface, "MinimumValue", &least), property(valueInterface, "MaximumValue", &most)); err != nil {
		return err
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(number >= least && number <= most) {
		return fmt.Errorf("this %s takes a number from %g to %g", w.role.aria(), least, most)
	}
	return b.ask(ctx, w.object, method(propertiesInterface, "Set", nil, valueInterface, "CurrentValue", dbus.MakeVariant(number)))
}
