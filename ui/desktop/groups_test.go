package desktop

import (
	"slices"
	"testing"

	hostdesktop "omacrew/computer/host/desktop"
	"omacrew/computer/host/input"
)

func TestTheGroupsNameOnlyToolsThatExistAndNoneIsLong(t *testing.T) {
	all := groups()
	members := make([][]string, len(all))
	for _, tool := range slices.Concat(hostdesktop.Desktop{}.Tools(), new(input.Input).Tools()) {
		place := groupOf(all, tool)
		members[place] = append(members[place], tool.Name)
	}
	for i, g := range all {
		if len(members[i]) < 2 || len(members[i]) > 7 || g.tools != nil && len(g.tools) != len(members[i]) {
			t.Errorf("“%s” names %q, and has %q", g.title, g.tools, members[i])
		}
	}
}
