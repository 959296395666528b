package view

import (
	"embed"
	"fmt"
	"io/fs"
	"omacrew/ui/adw"
	"reflect"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
)

//go:embed *.ui
var uiFiles embed.FS

// Build makes the objects of a .ui file, and sets each exported field of *widgets to the object whose id is the
// field's name. Each pane passes the files that it embeds. A missing file, or a field without an object of its type,
// is a bug and panics.
func Build[T any](files fs.FS, file string, widgets *T) {
	source, err := fs.ReadFile(files, file)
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
		if sheet, isSheet := field.Addr().Interface().(*Sheet); isSheet {
			sheet.adopt(adw.Dialog{Widget: gtk.BaseWidget(object.Cast().(gtk.Widgetter))})
			continue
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
