package pi

import (
	"time"

	"omacrew/agents"
)

// dialog is a question from one of Pi's extensions that waits for a response.
type dialog struct {
	confirm bool
	expiry  *time.Timer
}

func (s *session) dialogRequested(request dialogRequest) {
	asked := agents.Asked{ID: request.ID, Summary: request.Title}
	switch request.Method {
	case "confirm":
		asked.Approval, asked.Details = true, request.Message
	case "select":
		asked.Options = request.Options
	case "input":
		asked.Details = request.Placeholder
	case "editor":
		asked.Suggestion = request.Prefill
	case "notify":
		s.emit(agents.Notice{Text: request.Message, Warning: request.NotifyType == "warning" || request.NotifyType == "error"})
		return
	default:
		return // the rest decorate Pi's terminal and wait for nothing
	}

	d := dialog{confirm: asked.Approval}
	if request.Timeout > 0 {
		// Pi moves on by itself, without a word.
		d.expiry = time.AfterFunc(time.Duration(request.Timeout)*time.Millisecond, func() {
			s.calls.Put(func() {
				if _, open := s.closeDialog(request.ID); open {
					s.emit(agents.Withdrawn{ID: request.ID})
				}
			})
		})
	}
	s.dialogs[request.ID] = d
	s.emit(asked)
}

func (s *session) closeDialog(id string) (d dialog, open bool) {
	d, open = s.dialogs[id]
	delete(s.dialogs, id)
	if d.expiry != nil {
		d.expiry.Stop()
	}
	return d, open
}

func (s *session) answerDialog(id string, reply agents.Reply) {
	response := dialogResponse{Type: "extension_ui_response", ID: id}
	switch d, open := s.closeDialog(id); {
	case !open:
		return
	case d.confirm:
		response.Confirmed = &reply.Accepted
	case reply.Accepted:
		response.Value = &reply.Text
	default:
		response.Cancelled = true
	}
	s.peer.Send(response)
}

func (s *session) dismissDialogs() {
	for id := range s.dialogs {
		s.answerDialog(id, agents.Reply{})
	}
}
