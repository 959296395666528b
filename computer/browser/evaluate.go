package browser

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

//go:embed scripts/result.js
var resultScript string

// scriptLimit is how long a Bot's script may take.
const scriptLimit = 15 * time.Second

type objectReply struct {
	Result struct {
		remoteObject
		ObjectID string
	}
	ExceptionDetails *exceptionDetails
}

type callParams struct {
	Object    string         `json:"objectId"`
	Function  string         `json:"functionDeclaration"`
	Arguments []callArgument `json:"arguments"`
	Await     bool           `json:"awaitPromise"`
}

type callArgument struct {
	Object string `json:"objectId,omitempty"`
}

// runScript evaluates an expression in the page's own world. If that gives a function, it calls that, with the element if
// there is one.
func (in *inspector) runScript(ctx context.Context, h *handle, script string) (string, error) {
	t := in.tabs.current.Tab
	doc := t.topDocument()
	if h != nil {
		doc = h.document
	}
	if err := t.admitScript(ctx, doc, in.passwords.guarded()); err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeoutCause(ctx, scriptLimit, fmt.Errorf("the script took over %v", scriptLimit))
	defer cancel()
	defer t.pipe.send(doc.session, "Runtime.releaseObjectGroup", handles)
	reply, err := t.scriptValue(limited, h, script)
	if err == nil && reply.ExceptionDetails == nil && reply.Result.ObjectID != "" && h == nil {
		call := callParams{
			Object:    reply.Result.ObjectID,
			Function:  resultScript,
			Arguments: []callArgument{},
			Await:     true,
		}
		reply = objectReply{}
		err = t.call(limited, doc.session, "Runtime.callFunctionOn", call, &reply)
	}
	switch {
	case errors.Is(err, errUnready) || refused(err):
		return "The script has left the page or opened a dialog.", t.settle(ctx, t.topDocument())
	case err != nil:
		return "", err
	}
	masked, err := in.newMask(ctx) // only now, since the script may have signed in
	if err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil {
		return "", &objection{Problem: "the script threw", Quote: masked(reply.ExceptionDetails.String())}
	}
	return "Result:" + marked(masked(cmp.Or(reply.Result.String(), `""`))), t.settle(ctx, doc)
}

func (t *Tab) scriptValue(ctx context.Context, h *handle, script string) (reply objectReply, err error) {
	if h == nil {
		err = t.call(ctx, t.session, "Runtime.evaluate", struct {
			objectGroup
			Expression string `json:"expression"`
			// Console allows await at the top, and declaring a name again.
			Console bool  `json:"replMode"`
			Await   bool  `json:"awaitPromise"`
			Timeout int64 `json:"timeout"`
		}{handles, script, true, true, scriptLimit.Milliseconds()}, &reply)
		return reply, err
	}
	var resolved struct{ Object struct{ ObjectID string } }
	err = t.call(ctx, h.session, "DOM.resolveNode", struct {
		nodeParams
		objectGroup
	}{nodeParams{h.node}, handles}, &resolved)
	if err != nil {
		return reply, err
	}
	expression := strings.TrimRight(script, "; \n")
	function := "async function (element) { return (" + resultScript + ").call(await (" + expression + "\n), element) }"
	element := resolved.Object.ObjectID
	call := callParams{Object: element, Function: function, Arguments: []callArgument{{element}}, Await: true}
	err = t.call(ctx, h.session, "Runtime.callFunctionOn", call, &reply)
	return reply, err
}

// admitScript refuses Chromium's own pages, whose scripts could change its settings or read its files, and a site that may
// hold a password. Otherwise it notes that a script has run.
func (t *Tab) admitScript(ctx context.Context, doc *document, guarded []string) error {
	var page struct{ Protocol, Origin string }
	describe := evaluation{Expression: "({protocol: location.protocol, origin: self.origin})"}
	if err := t.ask(ctx, scriptLimit, doc.session, doc.frame, describe, &page); err != nil {
		return err
	}
	if !slices.Contains(schemes, strings.TrimSuffix(page.Protocol, ":")) {
		return errors.New("scripts run only in web pages")
	}
	if slices.Contains(guarded, page.Origin) {
		return errors.New("this tab has received a password for this site, so no script runs on that here")
	}
	// It can reach the pages that have opened this one, which stay when this one closes.
	for reached := t; reached != nil; reached = reached.opener {
		reached.change(func() {
			if !slices.Contains(reached.state.scripted, page.Origin) {
				reached.state.scripted = append(slices.Clip(reached.state.scripted), page.Origin)
			}
		})
	}
	return nil
}
