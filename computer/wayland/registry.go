package wayland

import (
	"context"
	"fmt"
	"sync"
)

const (
	registryBind = 0

	registryGlobal       = 0
	registryGlobalRemove = 1
)

// protocol is an interface at the version that we speak.
type protocol struct {
	name    string
	version uint32
}

var (
	seatProtocol       = protocol{"wl_seat", 1}
	shmProtocol        = protocol{"wl_shm", 1}
	outputProtocol     = protocol{"wl_output", 4}
	screencopyProtocol = protocol{"zwlr_screencopy_manager_v1", 2}
	keyboardProtocol   = protocol{"zwp_virtual_keyboard_manager_v1", 1}
	pointerProtocol    = protocol{"zwlr_virtual_pointer_manager_v1", 2}
	clipboardProtocol  = protocol{"zwlr_data_control_manager_v1", 2}
)

// registry tracks what the compositor offers.
type registry struct {
	id object
	// These are bound once, by Dial.
	seat, shm, keyboards, pointers object

	mu      sync.Mutex
	globals map[uint32]protocol
}

func (c *Conn) readRegistry(ctx context.Context) error {
	r := &c.registry
	r.globals = map[uint32]protocol{}
	r.id = c.create(r.onEvent, func(id uint32) message { return request(display, displayGetRegistry, id) })
	err := c.Sync(ctx)
	for p, bound := range map[protocol]*object{
		seatProtocol: &r.seat, shmProtocol: &r.shm, keyboardProtocol: &r.keyboards, pointerProtocol: &r.pointers,
	} {
		if err == nil {
			*bound, err = c.bindOnly(p)
		}
	}
	return err
}

func (r *registry) onEvent(opcode uint16, args *arguments) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch global := args.word(); opcode {
	case registryGlobal:
		r.globals[global] = protocol{args.string(), args.word()}
	case registryGlobalRemove:
		delete(r.globals, global)
	}
}

func (r *registry) offering(wanted protocol) (globals []uint32) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for global, offered := range r.globals {
		if offered.name == wanted.name && offered.version >= wanted.version {
			globals = append(globals, global)
		}
	}
	return globals
}

func (c *Conn) bind(global uint32, p protocol, handle handler) object {
	return c.create(handle, func(id uint32) message {
		return request(c.registry.id, registryBind, global).withString(p.name).withWords(p.version, id)
	})
}

// bindOnly binds a protocol that the compositor offers just once, and ignores its events.
func (c *Conn) bindOnly(p protocol) (object, error) {
	globals := c.registry.offering(p)
	if len(globals) == 0 {
		return 0, fmt.Errorf("the compositor lacks %s version %d", p.name, p.version)
	}
	return c.bind(globals[0], p, nil), nil
}
