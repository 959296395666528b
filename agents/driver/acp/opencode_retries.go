package acp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/agents/driver/stdio"
)

// followOpencodeRetries arranges to hear of failed model calls. Over ACP, opencode is silent while it waits to try one
// again, which after a usage limit takes hours. Only the HTTP server that it always runs tells, so that gets a known
// port, and a password, which it otherwise lacks.
func followOpencodeRetries(s *start) error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	free.Close()
	address := free.Addr().(*net.TCPAddr)
	user := cmp.Or(program.Variable(s.Env, "OPENCODE_SERVER_USERNAME"), "opencode")
	password := rand.Text()
	s.args = append(s.args, "--hostname", address.IP.String(), "--port", strconv.Itoa(address.Port))
	s.Env = append(s.Env, "OPENCODE_SERVER_PASSWORD="+password)

	s.server = url.URL{Scheme: "http", User: url.UserPassword(user, password), Host: address.String()}
	events := s.server.JoinPath("/global/event")
	s.whenReady = func(s *session) {
		ctx, cancel := context.WithCancel(context.Background())
		var following sync.WaitGroup
		following.Go(func() {
			if err := readOpencodeEvents(ctx, s, events.String()); err != nil && ctx.Err() == nil {
				slog.Info("opencode's retries will go unseen", "error", err)
			}
		})
		s.cleanUp = append(s.cleanUp, cancel, following.Wait)
	}
	return nil
}

func readOpencodeEvents(ctx context.Context, s *session, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, stdio.MaxRecord)
	for lines.Scan() {
		data, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		// Looking for the words first spares decoding all that ACP brings too.
		if !isEvent || !bytes.Contains(data, []byte(`"retry"`)) && !bytes.Contains(data, []byte(opencodeOverflow)) {
			continue
		}
		var event struct {
			Payload struct{ Properties opencodeTrouble }
		}
		if json.Unmarshal(data, &event) == nil {
			s.Post(func() { event.Payload.Properties.report(s) })
		}
	}
	return lines.Err()
}

// opencodeOverflow names the error after which opencode summarises and tries again, however often that has failed.
const opencodeOverflow = "ContextOverflowError"

// opencodeTrouble is the part of an event that tells of a session's status or error.
type opencodeTrouble struct {
	SessionID sdk.SessionId
	Status    struct {
		Type, Message string
		Next          int64
	}
	Error struct {
		Name string
		Data struct{ Message string }
	}
}

func (t opencodeTrouble) report(s *session) {
	switch {
	case t.SessionID != s.id:
	case t.Status.Type == "retry":
		s.retrying(agents.Retrying{Details: t.Status.Message, At: time.UnixMilli(t.Status.Next)})
	case t.Error.Name == opencodeOverflow:
		s.retrying(agents.Retrying{Details: t.Error.Name + ": " + t.Error.Data.Message})
	}
}
