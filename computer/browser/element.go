package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"omacrew/computer/browser/dom"
)

//go:embed scripts/inspect.js
var inspectScript string

// document is one load of one frame.
type document struct {
	tab     *Tab
	session sessionID
	frame   frameID
	loader  string
	// holder is the element of the frame, and is zero for the top one.
	holder element
}

// element is what a reference stands for.
type element struct {
	*document
	node dom.ID
}

type nodeParams struct {
	Node dom.ID `json:"backendNodeId"`
}

type frameParams struct {
	Frame frameID `json:"frameId"`
}

type frameTree struct {
	Frame struct {
		ID                      frameID
		LoaderID, URL, MimeType string
	}
	ChildFrames []frameTree
}

// find returns the part of the tree that begins at a frame, which is empty if there is no such frame.
func (f frameTree) find(frame frameID) frameTree {
	if f.Frame.ID == frame {
		return f
	}
	for _, child := range f.ChildFrames {
		if found := child.find(frame); found.Frame.ID == frame {
			return found
		}
	}
	return frameTree{}
}

func (t *Tab) frameTree(ctx context.Context, session sessionID) (frameTree, error) {
	var reply struct{ FrameTree frameTree }
	err := t.call(ctx, session, "Page.getFrameTree", nil, &reply)
	return reply.FrameTree, err
}

const ourWorld = "omacrew"

// world returns a context for scripts that shares a frame's nodes, and that the page can neither see nor alter.
func (t *Tab) world(ctx context.Context, session sessionID, frame frameID) (int, error) {
	var world struct{ ExecutionContextID int }
	err := t.call(ctx, session, "Page.createIsolatedWorld", struct {
		frameParams
		Name string `json:"worldName"`
	}{frameParams{frame}, ourWorld}, &world)
	return world.ExecutionContextID, err
}

type scriptReply struct {
	Result           struct{ Value json.RawMessage }
	ExceptionDetails *struct{ Exception struct{ Description string } }
}

func (r scriptReply) decode(result any) error {
	switch {
	case r.ExceptionDetails != nil:
		return fmt.Errorf("the page refused: %s", quote(r.ExceptionDetails.Exception.Description))
	case result == nil:
		return nil
	}
	return json.Unmarshal(r.Result.Value, result)
}

type evaluation struct {
	Expression  string `json:"expression"`
	UserGesture bool   `json:"userGesture"`
	Context     int    `json:"contextId"`
	Await       bool   `json:"awaitPromise"`
	ByValue     bool   `json:"returnByValue"`
}

// ask evaluates an expression in a frame's isolated world, and fails with errNoAnswer after limit.
func (t *Tab) ask(
	ctx context.Context,
	limit time.Duration,
	session sessionID,
	frame frameID,
	e evaluation,
	result any,
) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errNoAnswer)
	defer cancel()
	e.Context, err = t.world(ctx, session, frame)
	if err != nil {
		return err
	}
	e.Await, e.ByValue = true, true
	var reply scriptReply
	if err := t.call(ctx, session, "Runtime.evaluate", e, &reply); err != nil {
		return err
	}
	return reply.decode(result)
}

// handle holds an element for scripts. It dies with the element's document, so it cannot come to mean another.
type handle struct {
	element
	object string
	kind   struct {
		Connected, Disabled, List, FileInput, Multiple bool
		// Checked is nil for anything but a checkbox, a radio button or a switch. Radio means that it cannot be unchecked.
		Checked *bool
		Radio   bool
	}
}

var errGone = errors.New("the element has gone")

type objectGroup struct {
	Name string `json:"objectGroup"`
}

// handles is the group in which a page holds them until [element.release].
var handles = objectGroup{"omacrew"}

func (e element) hold(ctx context.Context) (h *handle, err error) {
	defer func() {
		if refused(err) {
			err = errGone
		}
	}()
	world, err := e.tab.world(ctx, e.session, e.frame)
	if err != nil {
		return nil, err
	}
	var resolved struct{ Object struct{ ObjectID string } }
	if err := e.tab.call(ctx, e.session, "DOM.resolveNode", struct {
		nodeParams
		objectGroup
		Context int `json:"executionContextId"`
	}{nodeParams{e.node}, handles, world}, &resolved); err != nil {
		return nil, err
	}
	// A later document may use the same number for another node, so this check comes after the lookup.
	if frames, err := e.tab.frameTree(ctx, e.session); err != nil {
		return nil, err
	} else if frames.find(e.frame).Frame.LoaderID != e.loader {
		return nil, errGone
	}
	h = &handle{element: e, object: resolved.Object.ObjectID}
	if err := h.run(ctx, inspectScript, struct{}{}, &h.kind); err != nil {
		return nil, err
	}
	if !h.kind.Connected {
		return nil, errGone
	}
	return h, nil
}

// release lets go of all the handles in the element's frame and in those around it.
func (e element) release() {
	for ; e.document != nil; e = e.holder {
		e.tab.pipe.send(e.session, "Runtime.releaseObjectGroup", handles)
	}
}

// objection is a script's reason for doing nothing. Quote is in the page's own words.
type objection struct{ Problem, Quote string }

func (o *objection) Error() string {
	if o.Quote == "" {
		return o.Problem
	}
	return o.Problem + " " + quote(o.Quote)
}

// run calls a script's function on the element. The error is an [*objection] if the script returns one.
func (h *handle) run(ctx context.Context, script string, argument, result any) error {
	type value struct {
		Value any `json:"value"`
	}
	var reply scriptReply
	if err := h.tab.call(ctx, h.session, "Runtime.callFunctionOn", struct {
		Object    string  `json:"objectId"`
		Function  string  `json:"functionDeclaration"`
		Arguments []value `json:"arguments"`
		ByValue   bool    `json:"returnByValue"`
		Await     bool    `json:"awaitPromise"`
	}{h.object, script, []value{{argument}}, true, true}, &reply); err != nil {
		return err
	}
	var objected objection
	if err := reply.decode(&objected); err != nil {
		return err
	} else if objected.Problem != "" {
		return &objected
	}
	return reply.decode(result)
}

// maxQuote is the most characters repeated of a title, an address or a message.
const maxQuote = 300

// quote keeps a page's words on one line and marks them as data.
func quote(text string) string {
	if characters := []rune(text); len(characters) > maxQuote {
		text = string(characters[:maxQuote]) + "…"
	}
	return strconv.QuoteToGraphic(text)
}
