package plugins

import (
	"context"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/mcpjson"
	"omacrew/resources/i18n"
)

// farewell is how long a server has to take note of the end of a session.
const farewell = 2 * time.Second

// remoteServer sends requests with a server's headers, and only to that server: a redirect or a legacy server's
// endpoint could name another.
type remoteServer struct {
	address     *url.URL
	headers     map[string]string
	connections *http.Transport
	next        http.RoundTripper
	closed      context.Context //nolint:containedctx // it cuts requests whose own the SDK never ends
	cut         context.CancelFunc
	wantsSignIn atomic.Bool
	// status is that of the last answer, or 0 if the last request got none.
	status atomic.Int32
}

func (s *Service) authorizing(from *source) func(http.RoundTripper) http.RoundTripper {
	return func(next http.RoundTripper) http.RoundTripper {
		if account := s.accountOf(from); account != "" {
			return s.config.Accounts.Authorizing(account, next)
		}
		return next
	}
}

func newRemote(r resolved, authorizing func(http.RoundTripper) http.RoundTripper) *remoteServer {
	address, _ := url.Parse(r.URL) // resolving has checked it
	server := &remoteServer{address: address, headers: r.Headers, connections: http.DefaultTransport.(*http.Transport).Clone()}
	server.next = authorizing(server.connections)
	server.closed, server.cut = context.WithCancel(context.Background())
	return server
}

// RoundTrip implements [http.RoundTripper].
func (r *remoteServer) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != r.address.Scheme || !strings.EqualFold(request.URL.Host, r.address.Host) {
		return nil, i18n.Errorf("It leads on to %s, which is another server.", request.URL.Host)
	}
	ctx, cancel := context.WithCancel(request.Context())
	stop := context.AfterFunc(r.closed, cancel)
	finish := func() {
		stop()
		cancel()
	}
	request = request.Clone(ctx)
	for name, value := range r.headers {
		request.Header.Set(name, value)
	}
	response, err := r.next.RoundTrip(request)
	if err != nil {
		finish()
		r.status.Store(0)
		r.wantsSignIn.Store(errors.Is(err, accounts.ErrSignedOut))
		return nil, err
	}
	r.status.Store(int32(response.StatusCode))
	r.wantsSignIn.Store(response.StatusCode == http.StatusUnauthorized)
	response.Body = finishing{response.Body, finish}
	// The SDK bounds each event of a stream, and reads any other body whole.
	if kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); kind != "text/event-stream" || response.StatusCode/100 != 2 {
		response.Body = oneMessage{http.MaxBytesReader(nil, response.Body, maxMessage)}
	}
	return response, nil
}

// oneMessage rewords the error of an [http.MaxBytesReader], which speaks of a request.
type oneMessage struct{ io.ReadCloser }

func (m oneMessage) Read(into []byte) (int, error) {
	n, err := m.ReadCloser.Read(into)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = tooLarge()
	}
	return n, err
}

type finishing struct {
	io.ReadCloser
	finish func()
}

func (f finishing) Close() error {
	defer f.finish()
	return f.ReadCloser.Close()
}

// connect tries both transports unless one is named, the likelier first, and reports the failure of that one.
func (r *remoteServer) connect(ctx context.Context, client *mcp.Client, kind mcpjson.Transport) (*mcp.ClientSession, error) {
	context.AfterFunc(ctx, r.close)
	web := &http.Client{Transport: r}
	streamable := &mcp.StreamableClientTransport{Endpoint: r.address.String(), HTTPClient: web, MaxEventSize: maxMessage}
	legacy := &mcp.SSEClientTransport{Endpoint: r.address.String(), HTTPClient: web, MaxEventSize: maxMessage}
	transports := []mcp.Transport{streamable, legacy}
	switch {
	case kind == mcpjson.HTTP:
		transports = transports[:1]
	case kind == mcpjson.SSE:
		transports = transports[1:]
	case strings.HasSuffix(strings.TrimSuffix(r.address.Path, "/"), "/sse"):
		transports = []mcp.Transport{legacy, streamable}
	}
	session, err := client.Connect(ctx, transports[0], firstProtocol)
	if err != nil && len(transports) > 1 && !r.wantsSignIn.Load() && ctx.Err() == nil {
		if session, failure := client.Connect(ctx, transports[1], firstProtocol); failure == nil {
			return session, nil
		}
	}
	return session, err
}

// explain puts a plain sentence before the SDK's account of an error.
func (r *remoteServer) explain(err error) string {
	var network *net.OpError
	switch status := int(r.status.Load()); {
	case errors.As(err, &network):
		return i18n.Sprintf("%s cannot be reached.", r.address.Host) + "\n" + network.Err.Error()
	case status >= http.StatusBadRequest:
		return i18n.Sprintf("It answered %d %s.", status, http.StatusText(status)) + "\n" + err.Error()
	}
	return err.Error()
}

func (r *remoteServer) close() {
	r.cut()
	r.connections.CloseIdleConnections()
}
