package preferences

import (
	"math"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store/setting"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// quantity is a setting as a spin button has it.
type quantity struct {
	least, greatest, step float64
	decimals              uint
	get                   func() float64
	set                   func(float64)
}

func wholeNumber(value setting.Number) quantity {
	return quantity{
		least: float64(value.Min), greatest: float64(value.Max), step: float64(value.Step),
		get: func() float64 { return float64(*value.Field) },
		set: func(number float64) { *value.Field = int(math.Round(number)) },
	}
}

func dollars(value setting.Dollars) quantity {
	return quantity{
		greatest: float64(value.Max), step: 1, decimals: 2,
		get: func() float64 { return *value.Field },
		set: func(amount float64) { *value.Field = amount },
	}
}

func millions(value setting.Tokens) quantity {
	const million = 1e6
	return quantity{
		greatest: million, step: 1, decimals: 1,
		get: func() float64 { return float64(*value.Field) / million },
		set: func(count float64) { *value.Field = int64(math.Round(count * million)) },
	}
}

type numberRow struct {
	Root adw.ActionRow
	Spin *gtk.SpinButton

	quantity quantity
}

func addNumberRow(group adw.PreferencesGroup, s setting.Setting, q quantity, change changeFunc) *numberRow {
	r := &numberRow{quantity: q}
	view.Build(uiFiles, "number-row.ui", r)
	r.Root.SetTitle(s.Title)
	r.Root.SetSubtitle(s.Hint)
	r.Spin.SetDigits(q.decimals)
	r.Spin.SetRange(q.least, q.greatest)
	r.Spin.Adjustment().SetStepIncrement(q.step)
	if s.Zero != "" {
		r.nameZero(s.Zero)
	}
	r.Spin.ConnectValueChanged(func() {
		if r.Spin.Value() != r.rounded() { // GTK also reports text that it has refused
			change(func() { q.set(r.Spin.Value()) })
		}
	})
	group.Add(r.Root)
	return r
}

// nameZero shows a word in place of 0.
func (r *numberRow) nameZero(word string) {
	r.Spin.SetNumeric(false)
	// GTK would otherwise read any text that is no number as 0, and a slip of the finger would lift a cap.
	r.Spin.SetUpdatePolicy(gtk.UpdateIfValid)
	r.Spin.ConnectOutput(func() bool {
		isZero := r.Spin.Value() == 0
		if isZero && r.Spin.Text() != word {
			r.Spin.SetText(word)
		}
		return isZero
	})
	if r.Spin.Value() == 0 {
		r.Spin.SetText(word)
	}
}

// rounded is the setting as the text has it. GTK reads the text back when the focus leaves, and that must not count as
// a change.
func (r *numberRow) rounded() float64 {
	scale, exact := math.Pow10(int(r.quantity.decimals)), r.quantity.get()
	if exact > 0 { // a small cap must not look like none
		exact = max(exact, 1/scale)
	}
	return math.Round(exact*scale) / scale
}

func (r *numberRow) show() {
	if value := r.rounded(); value != r.Spin.Value() { // setting it again would drop what is being typed
		r.Spin.SetValue(value)
	}
}
