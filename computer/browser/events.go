package browser

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"omacrew/computer/browser/dom"
)

// frameID identifies a frame across its documents. A page's main frame has the id of the page.
type frameID string

type autoAttach struct {
	AutoAttach bool           `json:"autoAttach"`
	Pause      bool           `json:"waitForDebuggerOnStart"`
	Flatten    bool           `json:"flatten"`
	Filter     []targetFilter `json:"filter"`
}

type targetFilter struct {
	Type string `json:"type"`
}

// attachTo asks for a session with each target of a type, present and future.
func attachTo(targetType string, pause bool) autoAttach {
	return autoAttach{AutoAttach: true, Pause: pause, Flatten: true, Filter: []targetFilter{{targetType}}}
}

// eventParams has the fields of all the events that we follow.
type eventParams struct {
	SessionID  sessionID
	TargetInfo Page
	FrameID    frameID
	Frame      struct{ ID frameID }

	Type, Message string // of a dialog
	Mode          string // of a file chooser
	BackendNodeID dom.ID
	URL           string

	Data json.RawMessage // of a drag

	GUID, SuggestedFilename, State, FilePath string // of a download

	RequestID string // of a file
	Request   struct{ URL string }
}

func (b *Browser) onEvent(event incoming) {
	domain, _, _ := strings.Cut(event.Method, ".")
	if domain == "Network" || domain == "Runtime" || domain == "Log" {
		b.record(domain, event)
		return
	}
	var params eventParams
	if len(event.Params) > 0 && json.Unmarshal(event.Params, &params) != nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.tabs[event.Session]
	switch {
	case event.Method == "Target.attachedToTarget" && event.Session == "":
		b.follow(params.SessionID, params.TargetInfo)
	case event.Method == "Target.detachedFromTarget":
		b.detach(params.SessionID)
	case event.Method == "Browser.downloadProgress":
		b.noteProgress(params)
	case event.Method == "Fetch.requestPaused":
		var page PageID
		if t != nil {
			page = t.page
		}
		go b.serveFile(event.Session, page, params.RequestID, params.Request.URL)
	case t != nil:
		switch event.Method {
		case "Target.attachedToTarget":
			b.tabs[params.SessionID] = t
		case "Page.frameStoppedLoading", "Page.navigatedWithinDocument":
			b.noteVisit()
		}
		t.change(func() { t.update(event, params) })
	}
}

// record passes an event to the journal of its Tab.
func (b *Browser) record(domain string, event incoming) {
	b.mu.Lock()
	t := b.tabs[event.Session]
	b.mu.Unlock()
	switch {
	case t == nil:
	case domain == "Network":
		t.change(func() { t.journal.noteNetwork(event) })
	case event.Method == "Runtime.bindingCalled":
		t.change(func() { t.notePrinting(event) })
	default:
		t.change(func() { t.journal.noteConsole(event) })
	}
}

// follow takes on a new page. Chromium holds the page until then, so that not even a dialog that opens at once is
// missed. The caller holds mu.
func (b *Browser) follow(session sessionID, page Page) {
	t := &Tab{
		pipe: b.pipe, page: page.ID, session: session, followed: make(chan struct{}), changed: make(chan struct{}),
		remoteFrames: map[frameID]sessionID{}, loadingFrames: map[frameID]bool{}, observed: map[sessionID]bool{},
	}
	var address string
	for _, opener := range b.tabs {
		if opener.page == page.Opener {
			t.opener = opener
			opener.change(func() { opener.state.opened, address = page.ID, opener.state.requested })
		}
	}
	b.tabs[session] = t
	go func() {
		defer close(t.followed)
		if ctx := context.Background(); t.opener != nil && b.strayed(ctx, t.page, t.opener) {
			b.replaceStray(ctx, t, address)
		}
		b.pipe.send(session, "Page.enable", nil)
		b.interceptFiles(session)
		b.pipe.send(session, "Runtime.runIfWaitingForDebugger", nil)
	}()
}

// detach forgets a page or a frame. The caller holds mu.
func (b *Browser) detach(session sessionID) {
	switch t := b.tabs[session]; {
	case t == nil:
	case t.session == session:
		maps.DeleteFunc(b.tabs, func(_ sessionID, other *Tab) bool { return other == t })
		t.change(func() { t.state.gone = true })
	default:
		delete(b.tabs, session)
		t.change(func() {
			delete(t.observed, session)
			maps.DeleteFunc(t.remoteFrames, func(frame frameID, other sessionID) bool {
				if other == session {
					delete(t.loadingFrames, frame)
				}
				return other == session
			})
		})
	}
}

func (t *Tab) update(event incoming, params eventParams) {
	top, state := frameID(t.page), &t.state
	switch method := event.Method; {
	case method == "Page.frameStartedLoading" && params.FrameID == top:
		state.loadingSince, state.parsedAt, state.awaitingServer = time.Now(), time.Time{}, true
		state.loads++
	case method == "Page.frameStoppedLoading" && params.FrameID == top:
		state.loadingSince, state.awaitingServer = time.Time{}, false
	case method == "Page.frameNavigated" && params.Frame.ID == top:
		state.awaitingServer, state.crashed, state.unseen = false, false, true
		clear(t.loadingFrames)
		t.journal.leavePage()
	case method == "Page.navigatedWithinDocument" && params.FrameID == top:
		state.awaitingServer = false
	case method == "Page.domContentEventFired" && event.Session == t.session:
		state.parsedAt, state.documentSince = time.Now(), time.Now()
	case method == "Page.frameStartedLoading":
		t.loadingFrames[params.FrameID] = true
	case method == "Page.frameStoppedLoading", method == "Page.frameDetached":
		delete(t.loadingFrames, params.FrameID)
	case method == "Target.attachedToTarget":
		t.remoteFrames[frameID(params.TargetInfo.ID)] = params.SessionID
	case method == "Input.dragIntercepted":
		state.dragged = params.Data
	case method == "Page.windowOpen":
		state.requested = params.URL
	case method == "Page.javascriptDialogOpening":
		state.dialog = &dialog{kind: params.Type, message: params.Message}
	case method == "Page.javascriptDialogClosed":
		state.dialog = nil
	case method == "Page.fileChooserOpened":
		state.chooser = &chooser{
			session:  event.Session,
			input:    params.BackendNodeID,
			multiple: params.Mode == "selectMultiple",
		}
	case method == "Page.downloadWillBegin" && len(t.downloads) < maxDownloads:
		t.downloads = append(t.downloads, &download{id: params.GUID, name: params.SuggestedFilename})
	case method == "Inspector.targetCrashed" && event.Session == t.session:
		state.crashed, state.dialog, state.loadingSince, state.awaitingServer = true, nil, time.Time{}, false
	case method == "Inspector.targetReloadedAfterCrash" && event.Session == t.session:
		state.crashed = false
	}
}
