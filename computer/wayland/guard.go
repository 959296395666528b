package wayland

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// ordinaryGlobals are all that a relayed app is offered. Before adding one, see whether it has requests that carry a
// descriptor, or events that create an object: the guard knows each of those.
var ordinaryGlobals = []string{
	"wl_compositor", "wl_subcompositor", "wl_shm", "wl_seat", "wl_output", "wl_data_device_manager",
	"xdg_wm_base", "xdg_activation_v1", "zxdg_output_manager_v1", "zxdg_decoration_manager_v1",
	"org_kde_kwin_server_decoration_manager", "wp_viewporter", "wp_presentation", "wp_fractional_scale_manager_v1",
	"wp_cursor_shape_manager_v1", "wp_single_pixel_buffer_manager_v1",
	"zwp_text_input_manager_v3", "zwp_relative_pointer_manager_v1", "zwp_pointer_gestures_v1",
}

// pasteWindow is how long after a key, a button or a drag an app may read what was copied or dragged.
const pasteWindow = 5 * time.Second

// firstServerID begins the ids of objects that the compositor creates. Behind the guard, all are wl_data_offer.
const firstServerID object = 0xff00_0000

// call is a request or an event of an interface.
type call struct {
	on     string
	opcode uint16
}

// The calls that the guard acts on.
var (
	bindRequest       = call{"wl_registry", registryBind}
	createPoolRequest = call{"wl_shm", 0}
	receiveRequest    = call{"wl_data_offer", 1}
	fullscreenRequest = call{"xdg_toplevel", 11}

	globalEvent       = call{"wl_registry", registryGlobal}
	globalRemoveEvent = call{"wl_registry", registryGlobalRemove}
	// inputEvents are a key, a button, and a drag that enters, moves or drops.
	inputEvents = []call{
		{"wl_keyboard", 3}, {"wl_pointer", 3}, {"wl_data_device", 1}, {"wl_data_device", 3}, {"wl_data_device", 4},
	}
)

// creations lead to the objects that have those calls. The first argument of each is the new id.
var creations = map[call]string{
	{"wl_display", displayGetRegistry}: "wl_registry",
	{"wl_seat", 0}:                     "wl_pointer",
	{"wl_seat", 1}:                     "wl_keyboard",
	{"wl_data_device_manager", 1}:      "wl_data_device",
	{"xdg_wm_base", 2}:                 "xdg_surface",
	{"xdg_surface", 1}:                 "xdg_toplevel",
}

// destructors has the request that ends each object that is followed, where there is one. They are followed by their
// requests alone, since an app could use an id again before the event that frees it has passed.
var destructors = map[string]uint16{
	"wl_shm": 1, "wl_seat": 3, "wl_pointer": 1, "wl_keyboard": 0, "wl_data_device": 2, "wl_data_device_manager": 2,
	"xdg_wm_base": 0, "xdg_surface": 0, "xdg_toplevel": 0,
}

// guard decides what passes between one app and the compositor.
type guard struct {
	fullscreen bool

	mu sync.Mutex
	// objects has the interface of each that is followed, and offered that of each global which the app was shown.
	objects   map[object]string
	offered   map[uint32]string
	lastInput time.Time
}

func newGuard(fullscreen bool) *guard {
	return &guard{
		fullscreen: fullscreen, objects: map[object]string{display: "wl_display"}, offered: map[uint32]string{},
	}
}

func (g *guard) callOf(m message) call {
	if m.object >= firstServerID {
		return call{"wl_data_offer", m.opcode}
	}
	return call{g.objects[m.object], m.opcode}
}

func (g *guard) passEvent(m message, files *fileQueue, out *batch) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	args := arguments{rest: m.body}
	switch event := g.callOf(m); {
	case event == globalEvent:
		global, name := args.word(), args.string()
		if !slices.Contains(ordinaryGlobals, name) {
			return nil
		}
		g.offered[global] = name
	case event == globalRemoveEvent && g.offered[args.word()] == "":
		return nil
	case slices.Contains(inputEvents, event):
		g.lastInput = time.Now()
	}
	out.wire = m.appendTo(out.wire)
	for len(files.waiting) > 0 && len(out.files) < maxFiles { // the app keeps them until their events come
		fd, _ := files.next()
		out.files = append(out.files, fd)
	}
	return nil
}

func (g *guard) passRequest(m message, files *fileQueue, out *batch) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	request := g.callOf(m)
	if err := g.follow(m, request); err != nil {
		return err
	}
	if request == fullscreenRequest && !g.fullscreen {
		return nil
	}
	if request == createPoolRequest || request == receiveRequest {
		fd, err := g.fileFor(request, files)
		if err != nil {
			return err
		}
		out.files = append(out.files, fd)
	}
	out.wire = m.appendTo(out.wire)
	return nil
}

// follow notes the objects that a request creates or ends. It refuses one that binds what was not offered.
func (g *guard) follow(m message, request call) error {
	args := arguments{rest: m.body}
	opcode, canEnd := destructors[request.on]
	switch {
	case request == bindRequest:
		global, name := args.word(), args.string()
		args.word() // the version
		id := object(args.word())
		if name == "" || g.offered[global] != name {
			return fmt.Errorf("it asks for %.80q, which it was not offered", name)
		}
		if _, isFollowed := destructors[name]; isFollowed {
			g.objects[id] = name
		}
	case creations[request] != "":
		g.objects[object(args.word())] = creations[request]
	case canEnd && opcode == m.opcode:
		delete(g.objects, m.object)
	}
	return args.err
}

// fileFor takes the descriptor of a request. An app that reads the clipboard unprompted finds it empty.
func (g *guard) fileFor(request call, files *fileQueue) (int, error) {
	fd, found := files.next()
	if !found {
		return 0, errors.New("a request lacks its descriptor")
	}
	if request == receiveRequest && time.Since(g.lastInput) > pasteWindow {
		unix.Close(fd)
		return openNowhere()
	}
	return fd, nil
}
