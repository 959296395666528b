package acp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"omacrew/agents"
)

// maxOpencodeAnswer bounds the list of a session's messages, which has their pictures too.
const maxOpencodeAnswer = 1 << 30

type opencodeMessage struct {
	Info struct {
		ID   string
		Cost float64
	}
}

// forkOpencode uses opencode's HTTP server, since only that takes a point: the first message that is to be left out.
func forkOpencode(ctx context.Context, s *session, reply string) (agents.Forked, error) {
	id, _ := splitNativeSession(s.launch.NativeSession)
	messages, err := askOpencode[[]opencodeMessage](ctx, s, id, "message", nil)
	if err != nil {
		return agents.Forked{}, err
	}
	kept := 1 + slices.IndexFunc(messages, func(message opencodeMessage) bool { return message.Info.ID == reply })
	if kept == 0 {
		return agents.Forked{}, agents.ErrNoForkPoint
	}
	before := map[string]string{}
	if kept < len(messages) {
		before["messageID"] = messages[kept].Info.ID
	}
	copied, err := askOpencode[struct{ ID string }](ctx, s, id, "fork", before)
	if err != nil {
		return agents.Forked{}, err
	}

	// A Turn may have added a message meanwhile.
	messages, err = askOpencode[[]opencodeMessage](ctx, s, copied.ID, "message", nil)
	if err == nil && len(messages) != kept {
		err = fmt.Errorf("the fork has %d messages, and not %d", len(messages), kept)
	}
	forked := agents.Forked{NativeSession: copied.ID}
	for _, message := range messages {
		forked.Inherited.Cost += message.Info.Cost
	}
	return forked, err
}

// askOpencode reads something of a session, or with a body posts to it.
func askOpencode[T any](
	ctx context.Context,
	s *session,
	id, what string,
	body map[string]string,
) (answer T, err error) {
	address := s.launch.server.JoinPath("/session", url.PathEscape(id), what)
	address.RawQuery = url.Values{"directory": {s.launch.Folder}}.Encode()
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		content, _ = json.Marshal(body) // it holds only strings
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(content))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer, fmt.Errorf("%s of the session %s: %s", what, id, response.Status)
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxOpencodeAnswer)).Decode(&answer)
	return answer, err
}
