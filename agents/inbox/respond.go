package inbox

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// respond is the one way to a Handler, so no kind of Request can be accepted without the check.
func (in *Inbox) respond(request store.Request, response Response) error {
	if err := response.Actor.MayGrantIf(response.Accepted); err != nil {
		return err
	}
	handler, ok := in.handlers[request.Kind]
	if !ok {
		return fmt.Errorf("nothing handles a Request of the kind %q", request.Kind)
	}
	deed := deedOf(request, response)
	if err := handler(request, response); err != nil {
		return err
	}
	if err := in.store.AddDeed(request.Thread, deed); err != nil {
		slog.Warn("a response is missing from its receipt", "thread", request.Thread, "error", err)
	}
	return nil
}

// deedOf leaves out the answer and the details, either of which may be a secret.
func deedOf(request store.Request, response Response) store.Deed {
	const length = 400
	deed := store.Deed{Created: store.Time(time.Now().UnixMilli()), Kind: store.Refused}
	deed.Text = plain.Excerpt(request.Summary+" "+request.Command, length)
	if response.Accepted {
		deed.Kind = store.Accepted
	}
	return deed
}

// Approve says yes to any Request but a question.
func (in *Inbox) Approve(actor grant.Actor, request store.Request) error {
	if request.Kind == store.Question {
		return i18n.Errorf("Request %d is a question, so it needs an answer.", request.ID)
	}
	return in.respond(request, Response{Actor: actor, Accepted: true})
}

// Reject says no to a Request, or dismisses it.
func (in *Inbox) Reject(request store.Request) error { return in.respond(request, Response{}) }

// ApproveAs grants an approval in one of the further ways that its Options name.
func (in *Inbox) ApproveAs(actor grant.Actor, request store.Request, option string) error {
	if request.Kind != store.Approval && request.Kind != store.Blocked || len(request.Options) == 0 {
		return i18n.Errorf("Request %d has no further way to be approved.", request.ID)
	}
	chosen, ok := findOption(request.Options, option)
	if !ok {
		return i18n.Errorf("The option must be one of: %s", strings.Join(request.Options, " | "))
	}
	return in.respond(request, Response{Actor: actor, Accepted: true, Chosen: []string{chosen}})
}

// Answer answers a question or a call for help. An option may be given in any case and spacing, and several one a
// line or with commas between. Any other answer is refused, unless the question takes typed ones.
func (in *Inbox) Answer(actor grant.Actor, request store.Request, answer string) error {
	if request.Kind != store.Question && request.Kind != store.Help && request.Kind != store.Blocked {
		return i18n.Errorf("Request %d is an approval, so approve or reject it.", request.ID)
	}
	if chosen := findOptions(request, plain.Tidy(answer)); chosen != nil {
		return in.Choose(actor, request, chosen, "")
	}
	if len(request.Options) > 0 && !request.Freeform {
		return i18n.Errorf("The answer must be one of: %s", strings.Join(request.Options, ", "))
	}
	return in.Choose(actor, request, nil, answer)
}

// Choose answers a question with some of its Options, and with what was typed beside them.
func (in *Inbox) Choose(actor grant.Actor, request store.Request, chosen []string, typed string) error {
	return in.respond(request, Response{Actor: actor, Accepted: true, Chosen: chosen, Text: plain.Tidy(typed)})
}

// findOptions returns nil unless the whole answer is made of the Request's Options.
func findOptions(request store.Request, answer string) []string {
	readings := [][]string{{answer}}
	if request.Multiple {
		readings = append(readings, strings.Split(answer, "\n"), strings.Split(answer, ","))
	}
	for _, parts := range readings {
		var chosen []string
		for _, part := range parts {
			if option, ok := findOption(request.Options, part); ok {
				chosen = append(chosen, option)
			}
		}
		if len(chosen) == len(parts) {
			return chosen
		}
	}
	return nil
}

// findOption ignores case and spacing, unless two options differ only in those.
func findOption(options []string, typed string) (string, bool) {
	var matches []string
	for _, option := range options {
		if strings.EqualFold(plain.OneLine(option), plain.OneLine(typed)) {
			matches = append(matches, option)
		}
	}
	if len(matches) == 1 {
		return matches[0], true
	}
	return typed, slices.Contains(options, typed)
}
