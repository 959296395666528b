package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"omacrew/agents/plugins/secrets"
	"omacrew/resources/i18n"
)

// Client is all that it takes to ask for a token.
type Client struct {
	ID       string `json:"id,omitempty"`
	Secret   string `json:"secret,omitempty"`
	TokenURL string `json:"token_url,omitempty"`
	Resource string `json:"resource,omitempty"`
	// RevokeURL is the one that discovery has found, if any.
	RevokeURL string `json:"revoke_url,omitempty"`
	// Basic puts the secret in a header, and JSON sends an object in place of a form.
	Basic bool `json:"basic,omitempty"`
	JSON  bool `json:"json,omitempty"`
}

// Grant is a token endpoint's answer.
type Grant struct {
	Access, Refresh string
	// Lifetime is zero if the server names none.
	Lifetime time.Duration
	// Reply is the whole of it, which may say whose account it is.
	Reply []byte
}

// RefusedError is a token endpoint's final no, as opposed to a failure that may pass.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return i18n.Sprintf("The sign-in was refused: %s", e.Reason) }

// Refresh returns the same refresh token unless the server has rotated it.
func (c Client) Refresh(ctx context.Context, web http.RoundTripper, token string) (Grant, error) {
	grant, err := c.ask(ctx, web, map[string]string{"grant_type": "refresh_token", "refresh_token": token})
	grant.Refresh = cmp.Or(grant.Refresh, token)
	return grant, err
}

// ask does what x/oauth2 cannot: it sends JSON, names the resource in a refresh, and keeps the reply out of errors.
func (c Client) ask(ctx context.Context, web http.RoundTripper, fields map[string]string) (Grant, error) {
	header, body := c.encode(fields)
	reply, err := Send(ctx, web, c.TokenURL, header, body)
	if err != nil {
		return Grant{}, err
	}
	var answer struct {
		Access      string      `json:"access_token"`
		Refresh     string      `json:"refresh_token"`
		Seconds     json.Number `json:"expires_in"`
		Error       string      `json:"error"`
		Description string      `json:"error_description"`
		Message     string      `json:"message"`
	}
	_ = json.Unmarshal(reply.Body, &answer) // a field that does not fit stays empty
	if reply.Status/100 == 2 && answer.Access != "" {
		seconds, _ := answer.Seconds.Float64()
		return Grant{
			answer.Access,
			answer.Refresh,
			time.Duration(min(max(seconds, 0), 1e9) * float64(time.Second)),
			reply.Body,
		}, nil
	}
	hider := secrets.Hider(
		c.Secret,
		strings.TrimPrefix(header.Get("Authorization"), "Basic "),
		fields["refresh_token"],
		fields["code"],
		fields["code_verifier"],
	)
	reason := Line(
		hider.Replace(cmp.Or(answer.Description, answer.Error, answer.Message, http.StatusText(reply.Status))),
	)
	passing := slices.Contains([]string{"temporarily_unavailable", "server_error", "slow_down"}, answer.Error)
	// GitHub refuses with 200. A 400 or 403 without a reason may be a proxy's.
	explained := answer.Error+answer.Message != "" &&
		slices.Contains([]int{http.StatusOK, http.StatusBadRequest, http.StatusForbidden}, reply.Status)
	if !passing && (explained || reply.Status == http.StatusUnauthorized) {
		return Grant{}, &RefusedError{reason}
	}
	return Grant{}, i18n.Errorf("The sign-in server gave no token (%d: %s). Try again later.", reply.Status, reason)
}

func (c Client) encode(fields map[string]string) (http.Header, string) {
	request := http.Request{Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
	fields["client_id"] = c.ID
	if c.Resource != "" {
		fields["resource"] = c.Resource
	}
	switch {
	case c.Secret != "" && c.Basic:
		request.SetBasicAuth(url.QueryEscape(c.ID), url.QueryEscape(c.Secret))
	case c.Secret != "":
		fields["client_secret"] = c.Secret
	}
	if c.JSON {
		request.Header.Set("Content-Type", "application/json")
		body, _ := json.Marshal(fields) // strings always encode
		return request.Header, string(body)
	}
	form := url.Values{}
	for name, value := range fields {
		form.Set(name, value)
	}
	return request.Header, form.Encode()
}
