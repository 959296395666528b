package uitest

import (
	"context"
	"errors"

	"github.com/godbus/dbus/v5"

	"omacrew/build-aux/testbed"
)

// The interfaces of AT-SPI.
const (
	accessible = "org.a11y.atspi.Accessible"
	action     = "org.a11y.atspi.Action"
	component  = "org.a11y.atspi.Component"
	text       = "org.a11y.atspi.Text"
)

// windowCoordinates is the only kind that a Wayland program knows.
const windowCoordinates uint32 = 1

// labelledBy is a kind of relation.
const labelledBy = 2

// object addresses a node on the accessibility bus.
type object struct {
	Bus  string
	Path dbus.ObjectPath
}

// states is a set of bits.
type states []uint32

const (
	stateFocused   = 12
	stateSensitive = 24
	stateShowing   = 25
)

func (s states) has(state int) bool { return state/32 < len(s) && s[state/32]>>(state%32)&1 == 1 }

// query is a method call and where its result goes.
type query struct {
	method string
	args   []any
	result any
}

func property(owner, name string, result any) query {
	return query{"org.freedesktop.DBus.Properties.Get", []any{owner, name}, result}
}

func wholeText(result *string) query {
	return query{text + ".GetText", []any{int32(0), int32(-1)}, result}
}

// gather sends all the queries before it waits for any.
func (n *Node) gather(queries ...query) error {
	ctx, cancel := context.WithTimeout(context.Background(), testbed.Patience)
	defer cancel()
	remote := n.d.bus.Object(n.object.Bus, n.object.Path)
	calls := make([]*dbus.Call, len(queries))
	for i, q := range queries {
		calls[i] = remote.GoWithContext(ctx, q.method, 0, nil, q.args...)
	}
	var failures error
	for i, call := range calls {
		failures = errors.Join(failures, (<-call.Done).Store(queries[i].result))
	}
	return failures
}
