// Package oauth is the client's side of the authorization code flow, with MCP's discovery and a loopback redirect.
// Its errors quote no secret and no address beyond a host.
package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"omacrew/resources/i18n"
)

const (
	maxReply = 1 << 20
	timeout  = 30 * time.Second
)

func loopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}

// Secure refuses an address to which a secret would travel in the clear.
func Secure(address *url.URL) error {
	if address.Host == "" || address.Scheme != "https" && (address.Scheme != "http" || !loopback(address)) {
		return i18n.Errorf("“%s://%s” is not a secure address. It must begin with https.", address.Scheme, address.Host)
	}
	return nil
}

// MayLead is [Secure] for an address that a server has named. Only a server on this computer may lead to another.
func MayLead(from, to *url.URL) error {
	if loopback(to) && !loopback(from) {
		return i18n.Errorf("%s leads to an address on this computer.", from.Host)
	}
	return Secure(to)
}

// Bare drops the address from an error of [http.Client], since its query may hold a key.
func Bare(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// Reply is what a server answered, up to a megabyte.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Send makes one bounded request to a secure address: a POST if it has a body. It follows no redirect.
func Send(ctx context.Context, web http.RoundTripper, address string, header http.Header, body string) (Reply, error) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	return message{method, address, header, body}.send(ctx, web)
}

// message is a request that has yet to be sent.
type message struct {
	method, address string
	header          http.Header
	body            string
}

func (m message) send(ctx context.Context, web http.RoundTripper) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, m.method, m.address, strings.NewReader(m.body))
	if err != nil {
		return Reply{}, Bare(err)
	}
	if err := Secure(request.URL); err != nil {
		return Reply{}, err
	}
	request.Header = m.header
	request.Header.Add("Accept", "application/json")
	response, err := web.RoundTrip(request)
	if err != nil {
		return Reply{}, i18n.Errorf("%s cannot be reached: %w", request.URL.Host, err)
	}
	defer response.Body.Close()
	reply := Reply{Status: response.StatusCode, Header: response.Header}
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") { // which need not end
		reply.Body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	}
	return reply, err
}

// Line makes a server's words fit for one short line.
func Line(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return r <= ' ' || r >= 0x7f && r <= 0xa0
	}), " "))
	if len(runes) > 200 {
		return string(runes[:200]) + "…"
	}
	return string(runes)
}
