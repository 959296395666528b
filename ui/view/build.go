package view

import (
	"fmt"
	"reflect"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources"
	"omacrew/resources/i18n"
)

// Build makes the objects of a file in resources/ui, and sets each exported field of *widgets to the object
// whose id is the field's name. A field without an object of its type is a bug, and panics.
func Build[T any](file string, widgets *T) {
	source, err := resources.UI.ReadFile("ui/" + file)
	if err != nil {
		panic(err)
	}
	builder := gtk.NewBuilder()
	builder.SetTranslationDomain(i18n.Domain)
	if err := builder.AddFromString(string(source)); err != nil {
		panic(fmt.Errorf("%s: %w", file, err))
	}
	for declared, field := range reflect.ValueOf(widgets).Elem().Fields() {
		if !declared.IsExported() {
			continue
		}
		object := builder.GetObject(declared.Name)
		if object == nil {
			panic(fmt.Errorf("%s has no object %q", file, declared.Name))
		}
		if field.Kind() == reflect.Struct { // a wrapper from package adw
			field = field.Field(0)
		}
		value := object.Cast()
		switch field.Interface().(type) {
		case *coreglib.Object:
			value = object
		case *gtk.Widget:
			value = gtk.BaseWidget(value.(gtk.Widgetter))
		}
		field.Set(reflect.ValueOf(value))
	}
}
