package composer

import (
	"context"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/view"
)

const maxRecalled = 100

// recall brings back earlier Messages with Up and Down. It begins only in an empty draft and ends with the first edit, so it
// never replaces what the person has written.
type recall struct {
	views    *view.Context
	services Services
	text     *gtk.TextView

	// cancel is not nil while it goes on. The draft is then sent[steps-1], or empty at zero steps.
	cancel context.CancelFunc
	sent   []string
	loaded bool
	steps  int
	// filling marks its own changes to the text.
	filling bool
}

func (r *recall) handlesKey(key uint) bool {
	buffer := r.text.Buffer()
	switch {
	case key != gdk.KEY_Up && key != gdk.KEY_Down:
		return false
	case r.cancel == nil:
		return key == gdk.KEY_Up && buffer.CharCount() == 0
	default: // once the cursor has been moved, the keys move it further
		return buffer.IterAtMark(buffer.GetInsert()).IsEnd()
	}
}

func (r *recall) keyPressed(key uint, at store.Place) {
	if r.cancel == nil {
		read := func(context.Context) ([]string, error) {
			return r.services.Store.SentTexts(at.Bot, at.Thread, maxRecalled)
		}
		r.cancel = view.Async(r.views, read, func(sent []string, err error) {
			view.Failed(r.text, err)
			r.sent, r.loaded = sent, true
			r.show()
		})
	}
	if key == gdk.KEY_Up {
		r.steps++
	} else {
		r.steps = max(r.steps-1, 0)
	}
	if r.loaded {
		r.show()
	}
}

func (r *recall) show() {
	r.steps = min(r.steps, len(r.sent))
	text := ""
	if r.steps > 0 {
		text = r.sent[r.steps-1]
	}
	r.filling = true
	r.text.Buffer().SetText(view.Plain(text))
	r.filling = false
}

func (r *recall) edited() {
	if !r.filling {
		r.end()
	}
}

func (r *recall) end() {
	if r.cancel != nil {
		r.cancel()
	}
	r.cancel, r.sent, r.loaded, r.steps = nil, nil, false, 0
}
