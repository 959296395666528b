package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"omacrew/agents/plugins/secrets"
	"omacrew/resources/i18n"
)

// ErrNoRevocation says that a server has no way to revoke a token. It is for matching, and its text is never shown.
var ErrNoRevocation = errors.New("no revocation")

// Revoke follows RFC 7009. Where there is a refresh token, the answer about that counts.
func (c Client) Revoke(ctx context.Context, web http.RoundTripper, address string, tokens Grant) error {
	c.Resource, c.JSON = "", false // those are for the token endpoint
	revoke := func(token, kind string) error {
		header, body := c.encode(map[string]string{"token": token, "token_type_hint": kind})
		return c.withdraw(ctx, web, token, message{http.MethodPost, address, header, body})
	}
	if tokens.Refresh == "" {
		return revoke(tokens.Access, "access_token")
	}
	err := revoke(tokens.Refresh, "refresh_token")
	// Not every server ends the access token with it. Those that have, or that take only refresh tokens, refuse this.
	_ = revoke(tokens.Access, "access_token")
	return err
}

// RevokeAsDiscovered is [Client.Revoke] for a Client from [Discover]. If that knew of no address, it looks again.
func (c Client) RevokeAsDiscovered(ctx context.Context, web http.RoundTripper, tokens Grant) error {
	if c.RevokeURL != "" {
		return c.Revoke(ctx, web, c.RevokeURL, tokens)
	}
	now, err := Discover(ctx, web, c.Resource)
	if err != nil {
		return err
	}
	// The MCP server may name another authorization server by now, which must not get these tokens.
	if !sameOrigin(now.RevokeURL, c.TokenURL) {
		return ErrNoRevocation
	}
	return c.Revoke(ctx, web, now.RevokeURL, tokens)
}

func sameOrigin(one, other string) bool {
	a, errA := url.Parse(one)
	b, errB := url.Parse(other)
	return errA == nil && errB == nil && a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// RevokeAsBearer is for a server that ends the access token with which it is called.
func (c Client) RevokeAsBearer(ctx context.Context, web http.RoundTripper, address, token string) error {
	header := http.Header{"Authorization": {"Bearer " + token}}
	return c.withdraw(ctx, web, token, message{http.MethodPost, address, header, ""})
}

// RevokeAtGitHub deletes one token of an app, and leaves the others that the app has. Address is that of all apps.
func (c Client) RevokeAtGitHub(ctx context.Context, web http.RoundTripper, address, token string) error {
	request := http.Request{Header: http.Header{"Content-Type": {"application/json"}}}
	request.SetBasicAuth(c.ID, c.Secret)
	body, _ := json.Marshal(map[string]string{"access_token": token}) // strings always encode
	address += "/" + url.PathEscape(c.ID) + "/token"
	return c.withdraw(ctx, web, token, message{http.MethodDelete, address, request.Header, string(body)})
}

// RevokeAtMiro ends an access token together with its refresh token.
func (c Client) RevokeAtMiro(ctx context.Context, web http.RoundTripper, address, token string) error {
	header := http.Header{"Content-Type": {"application/json"}}
	fields := map[string]string{"accessToken": token, "clientId": c.ID, "clientSecret": c.Secret}
	body, _ := json.Marshal(fields) // strings always encode
	return c.withdraw(ctx, web, token, message{http.MethodPost, address, header, string(body)})
}

// withdraw sends a request to revoke a token. One that the server calls invalid is as good as revoked.
func (c Client) withdraw(ctx context.Context, web http.RoundTripper, token string, request message) error {
	reply, err := request.send(ctx, web)
	if err != nil {
		return err
	}
	var answer struct {
		Error       string `json:"error"`
		Description string `json:"error_description"`
		Message     string `json:"message"`
	}
	_ = json.Unmarshal(reply.Body, &answer) // a field that does not fit stays empty
	if reply.Status/100 == 2 && answer.Error == "" ||
		reply.Status == http.StatusBadRequest && answer.Error == "invalid_token" {
		return nil
	}
	hider := secrets.Hider(c.Secret, token, strings.TrimPrefix(request.header.Get("Authorization"), "Basic "))
	reason := cmp.Or(answer.Description, answer.Error, answer.Message, http.StatusText(reply.Status))
	return i18n.Errorf("The server refused (%d: %s).", reply.Status, Line(hider.Replace(reason)))
}
