package browser

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	for _, bad := range []Action{
		{Action: "hover"},
		{Action: "click"},
		{Action: "navigate"},
		{Action: "new_tab", URL: "javascript:alert(1)"},
		{Action: "select", Ref: "e1"},
		{Action: "upload", Ref: "e1"},
		{Action: "press"},
		{Action: "press", Key: "Hyper+v"},
		{Action: "press", Key: "hello"},
		{Action: "click", Name: "a", Count: 4},
		{Action: "click", Name: "a", Key: "x"},
		{Action: "drag", Name: "a"},
		{Action: "scroll"},
		{Action: "scroll", Name: "a", Direction: "in"},
		{Action: "type", Text: strings.Repeat("a", maxTyped+1)},
		{Action: "find", Text: " "},
		{Action: "wait"},
		{Action: "wait", Seconds: 31},
		{Action: "switch_tab"},
		{Action: "dialog"},
		{Action: "read", From: -1},
	} {
		if err := Check([]Action{{Action: "tabs"}, bad}); err == nil || !strings.Contains(err.Error(), "Action 2") {
			t.Errorf("%+v gave %v", bad, err)
		}
	}
	if Check(nil) == nil {
		t.Error("an empty batch passed")
	}
	must(t, Check([]Action{
		{Action: "fill", Ref: "e1"}, {Action: "press", Key: "shift+tab"}, {Action: "press", Key: "Down"},
		{Action: "new_tab"}, {Action: "close_tab"}, {Action: "wait", Text: "Saved"},
	}))
}
