package ui

import (
	"omacrew/agents/workspace/changes"
	"reflect"
	"testing"

	"omacrew/agents/app"
	"omacrew/agents/app/core"
	"omacrew/agents/workspace"
)

// The compiler cannot tell that a field was left out, and the app would panic only when a pane calls it.
func TestLocalServicesLeaveNothingOut(t *testing.T) {
	var check func(path string, services reflect.Value)
	check = func(path string, services reflect.Value) {
		for field, value := range services.Fields() {
			if value.Kind() == reflect.Struct {
				check(path+"."+field.Name, value)
			} else if value.IsZero() {
				t.Errorf("%s.%s is not set", path, field.Name)
			}
		}
	}
	running := &app.App{Core: &core.Core{Workspace: &workspace.Service{}, Changes: &changes.Changes{}}}
	check("Services", reflect.ValueOf(LocalServices(running, "scratch")))
}
