package a11y_test

import (
	"context"
	"errors"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/a11y"
)

func TestDialTriesNoBusButTheOneGiven(t *testing.T) {
	r := newRig(t)
	t.Setenv("AT_SPI_BUS_ADDRESS", r.address)
	for _, address := range []string{"", "unix:path=" + testbed.Dir(t) + "/none",
		"unix:path=" + testbed.Dir(t) + "/none;" + r.address} {
		if bus, err := a11y.Dial(t.Context(), address); err == nil {
			bus.Close()
			t.Errorf("%q led to a bus", address)
		}
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	b := newRig(t).newBot()
	ctx, cancel := context.WithCancel(t.Context())
	b.listed = cancel
	_, err := b.Run(ctx, []a11y.Action{{Action: "wait", Text: "never", Seconds: 30}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the wait gave %v", err)
	}
}

func TestABrokenBusIsReported(t *testing.T) {
	r := newRig(t)
	r.session.Stop()
	testbed.Receive(t, r.bus.Done(), "the connection to break")
	r.newBot().refuses(a11y.Action{Action: "outline"}, "has broken")
}
