package accounttest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

// handleRevocation serves /revoke by RFC 7009, and the forms of other providers under their own paths.
func (p *Provider) handleRevocation(mux *http.ServeMux) {
	mux.HandleFunc("POST /revoke", p.revokeOne)
	mux.HandleFunc("POST /revoke/bearer", func(w http.ResponseWriter, r *http.Request) {
		p.revokePair(w, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), true)
	})
	mux.HandleFunc("DELETE /revoke/github/{client}/token", func(w http.ResponseWriter, r *http.Request) {
		var fields struct {
			Token string `json:"access_token"`
		}
		_ = json.NewDecoder(r.Body).Decode(&fields) // anything else names no token
		id, secret, _ := r.BasicAuth()
		p.revokePair(w, fields.Token, r.PathValue("client") == ClientID && id == ClientID && secret == ClientSecret)
	})
	mux.HandleFunc("POST /revoke/miro", func(w http.ResponseWriter, r *http.Request) {
		var fields map[string]string
		_ = json.NewDecoder(r.Body).Decode(&fields) // anything else names no token
		p.revokePair(w, fields["accessToken"], fields["clientId"] == ClientID && fields["clientSecret"] == ClientSecret)
	})
}

// revokeOne ends only the token that it is given, as the RFC allows.
func (p *Provider) revokeOne(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	token := r.PostFormValue("token")
	_, basic, _ := r.BasicAuth()
	c, known := p.clients[r.PostFormValue("client_id")]
	switch {
	case p.state.Outage != 0:
		answer(w, p.state.Outage, `{"error":"server_error","error_description":"%s is stuck"}`, token)
	case !known || c.secret != cmp.Or(basic, r.PostFormValue("client_secret")):
		answer(w, http.StatusUnauthorized, `{"error":"invalid_client"}`)
	default:
		delete(p.access, token)
		delete(p.renewals, token)
	}
}

// revokePair ends an access token that still works, with its refresh token.
func (p *Provider) revokePair(w http.ResponseWriter, access string, isClient bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !isClient || p.access[access] == "" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	delete(p.access, access)
	delete(p.renewals, p.renewalOf[access])
	w.WriteHeader(http.StatusNoContent)
}

// Renewals counts the refresh tokens that still work.
func (p *Provider) Renewals() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.renewals)
}

// Tokens counts those of both kinds that still work.
func (p *Provider) Tokens() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.access) + len(p.renewals)
}
