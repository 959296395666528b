package wayland

import (
	"slices"
	"testing"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"
)

const testRegistry object = 2

// offer has the compositor announce a global, and reports whether the app is told.
func offer(g *guard, global uint32, name string) bool {
	var out batch
	_ = g.passEvent(request(testRegistry, registryGlobal, global).withString(name).withWords(1), &fileQueue{}, &out)
	return len(out.wire) > 0
}

func bindAs(global uint32, name string, id object) message {
	return request(testRegistry, registryBind, global).withString(name).withWords(1, uint32(id))
}

func guardWithRegistry() *guard {
	g := newGuard(false)
	_ = g.passRequest(request(display, displayGetRegistry, uint32(testRegistry)), &fileQueue{}, &batch{})
	return g
}

func TestNoRequestsLetAnAppBindWhatItWasNotOffered(t *testing.T) {
	names := []string{"wl_seat", "wl_shm", "xdg_wm_base", screencopyProtocol.name, clipboardProtocol.name, ""}
	rapid.Check(t, func(t *rapid.T) {
		g := guardWithRegistry()
		for global, name := range names {
			if offer(g, uint32(global), name) != slices.Contains(ordinaryGlobals, name) {
				t.Fatalf("the offer of %q is wrong", name)
			}
		}
		small := rapid.Uint32Range(0, 6)
		for range 30 {
			// The compositor would end an app that creates an object with an id in use, so those are left out.
			on, id := object(small.Draw(t, "object")), small.Draw(t, "id")+uint32(testRegistry)+1
			_ = g.passRequest(request(on, uint16(small.Draw(t, "opcode")), id), &fileQueue{}, &batch{})

			global, name := small.Draw(t, "global"), rapid.SampledFrom(names).Draw(t, "name")
			var out batch
			err := g.passRequest(bindAs(global, name, object(id)), &fileQueue{}, &out)
			allowed := global < 3 && names[global] == name
			if allowed != (err == nil) || allowed != (len(out.wire) > 0) {
				t.Fatalf("binding %d as %q gives %v", global, name, err)
			}
		}
	})
}

func TestTheClipboardIsReadOnlyAfterInput(t *testing.T) {
	const seat, keyboard object = 3, 4
	g := guardWithRegistry()
	offer(g, 1, "wl_seat")
	for _, m := range []message{bindAs(1, "wl_seat", seat), request(seat, 1, uint32(keyboard))} {
		if err := g.passRequest(m, &fileQueue{}, &batch{}); err != nil {
			t.Fatal(err)
		}
	}
	paste := func() string {
		var pipe [2]int
		if err := unix.Pipe(pipe[:]); err != nil {
			t.Fatal(err)
		}
		defer unix.Close(pipe[0])
		var out batch
		receive := request(firstServerID, receiveRequest.opcode).withString("text/plain")
		if err := g.passRequest(receive, &fileQueue{waiting: pipe[1:]}, &out); err != nil {
			t.Fatal(err)
		}
		_, _ = unix.Write(out.files[0], []byte("copied"))
		unix.Close(out.files[0])
		pasted := make([]byte, 10)
		n, _ := unix.Read(pipe[0], pasted)
		return string(pasted[:n])
	}
	if got := paste(); got != "" {
		t.Errorf("unprompted, the app reads %q", got)
	}
	_ = g.passEvent(request(keyboard, 3, 0, 0, 47, 1), &fileQueue{}, &batch{})
	if got := paste(); got != "copied" {
		t.Errorf("after a key, the app reads %q", got)
	}
}
