package input

import (
	"slices"
	"testing"

	"omacrew/computer/host/hosttest"
)

func TestNoKeysGoToAMenuOrPromptAboveTheWindows(t *testing.T) {
	r, h, d := newRecordedRig(t)
	notes := h.Open("notes", "Notes")
	harmless := []hosttest.Layer{
		{Level: 0, W: 1920, H: 1080, Alpha: 1, Namespace: "wallpaper"},
		{Level: 2, W: 1920, H: 26, Alpha: 1, Namespace: "some-bar"},
		{Level: 3, W: 1920, H: 1080, Alpha: 1, Namespace: "omarchy-notifications"},
		{Level: 3, W: 1920, H: 1080, Alpha: 0, Namespace: "closed-menu"},
	}
	show := func(more ...hosttest.Layer) {
		h.Change(func(s *hosttest.HyprlandState) {
			s.Monitors[0].Reserved, s.Layers = [4]int{0, 26, 0, 0}, slices.Concat(more, harmless)
		})
	}
	show()
	r.call("type_text", keys(notes, "text", "a"))
	expect(t, d.take(), "+30 -30")

	for _, layer := range []hosttest.Layer{
		{Level: 3, W: 1920, H: 1080, Alpha: 1, Namespace: "omarchy-polkit"},
		{Level: 2, X: 600, Y: 300, W: 700, H: 400, Alpha: 1, Namespace: "walker"},
		{Level: 3, X: 600, Y: 300, W: 700, H: 400, Alpha: 1},
	} {
		show()
		typing, pressing := r.action(
			"type_text",
			keys(notes, "text", "ab"),
		), r.action(
			"press_key",
			keys(notes, "key", "enter"),
		)
		d.onEvent = func() { show(layer) }
		r.expectFailure(typing, `Typed 1 of 2 characters. A menu or prompt ("`+layer.Namespace+`") is open`)
		r.expectFailure(pressing, "would get the keys")
		r.expectRefusal("type_text", keys(notes, "text", "a"), "would get the keys")
		expect(t, d.take(), "+30 -30")
	}
}
