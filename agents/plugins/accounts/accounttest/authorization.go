package accounttest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
)

// client has a redirect address if it has registered itself, and must then name the resource.
type client struct{ secret, redirect string }

func (p *Provider) handleAuthorization(mux *http.ServeMux) {
	mux.HandleFunc("GET /about", func(w http.ResponseWriter, _ *http.Request) {
		answer(
			w,
			http.StatusOK,
			`{"resource":%q,"authorization_servers":["%s/tenant"]}`,
			cmp.Or(p.State().Resource, p.URL+"/mcp"),
			p.URL,
		)
	})
	mux.HandleFunc("GET /.well-known/oauth-authorization-server/tenant", func(w http.ResponseWriter, _ *http.Request) {
		registration := p.URL + "/register"
		if p.State().NoRegistration {
			registration = ""
		}
		revocation := cmp.Or(p.State().RevokeAt, p.URL+"/revoke")
		if p.State().NoRevocation {
			revocation = ""
		}
		answer(
			w,
			http.StatusOK,
			`{"issuer":"%s/tenant","authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token",
			"registration_endpoint":%q,"revocation_endpoint":%q,
			"code_challenge_methods_supported":["S256"],"scopes_supported":["tools","offline_access"]}`,
			p.URL,
			registration,
			revocation,
		)
	})
	mux.HandleFunc("POST /register", p.register)
	mux.HandleFunc("GET /authorize", p.authorize)
	mux.HandleFunc("POST /token", p.token)
}

func (p *Provider) register(w http.ResponseWriter, r *http.Request) {
	var wanted struct {
		Redirects []string `json:"redirect_uris"`
	}
	if json.NewDecoder(r.Body).Decode(&wanted) != nil || len(wanted.Redirects) != 1 {
		answer(w, http.StatusBadRequest, `{"error":"invalid_redirect_uri"}`)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	id := fmt.Sprint("registered-", len(p.clients))
	p.clients[id] = client{redirect: wanted.Redirects[0]}
	answer(w, http.StatusCreated, `{"client_id":%q}`, id)
}

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	asked := r.URL.Query()
	c, known := p.clients[asked.Get("client_id")]
	if !known || asked.Get("response_type") != "code" || c.redirect != "" && c.redirect != asked.Get("redirect_uri") ||
		!p.state.Plain && asked.Get("code_challenge_method") != "S256" {
		http.Error(w, "bad request for consent", http.StatusBadRequest)
		return
	}
	p.state.Consents = append(p.state.Consents, asked)
	back := url.Values{"state": {asked.Get("state")}, "iss": {cmp.Or(p.state.Issuer, p.URL+"/tenant")}}
	if p.state.Deny {
		back.Set("error", "access_denied")
	} else {
		back.Set("code", p.secret("code"))
		p.codes[back.Get("code")] = asked
	}
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+back.Encode(), http.StatusFound)
}

func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	state, field := p.State(), r.PostFormValue
	if state.BeforeToken != nil {
		state.BeforeToken()
	}
	if state.Outage != 0 {
		answer(w, state.Outage, `{"error":"invalid_grant"}`)
		return
	}
	if state.Plain {
		var fields map[string]string
		_ = json.NewDecoder(r.Body).Decode(&fields) // anything else names no client
		field = func(name string) string { return fields[name] }
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	_, basic, _ := r.BasicAuth()
	secret := cmp.Or(basic, field("client_secret"))
	c, known := p.clients[field("client_id")]
	if !known || c.secret != secret || c.redirect != "" && field("resource") != p.URL+"/mcp" {
		answer(
			w,
			http.StatusUnauthorized,
			`{"error":"invalid_client","error_description":"no client has the secret %s"}`,
			secret,
		)
		return
	}
	user := p.redeem(field)
	if user == "" {
		answer(
			w,
			http.StatusBadRequest,
			`{"error":"invalid_grant","error_description":"%s is not valid"}`,
			field("refresh_token")+field("code"),
		)
		return
	}
	access, renewal := p.secret("access"), p.secret("refresh")
	p.access[access], p.renewals[renewal] = user, user
	p.renewalOf[access] = renewal
	answer(
		w,
		http.StatusOK,
		`{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":3600}`,
		access,
		renewal,
	)
}

// redeem uses up a code or a refresh token, and returns its user if it was good.
func (p *Provider) redeem(field func(string) string) string {
	if field("grant_type") == "refresh_token" {
		p.state.Refreshes++
		user := p.renewals[field("refresh_token")]
		delete(p.renewals, field("refresh_token"))
		if user == "" {
			clear(p.renewals)
		}
		return user
	}
	asked := p.codes[field("code")]
	delete(p.codes, field("code"))
	proof := sha256.Sum256([]byte(field("code_verifier")))
	if asked == nil || field("grant_type") != "authorization_code" ||
		asked.Get("redirect_uri") != field("redirect_uri") ||
		!p.state.Plain && asked.Get("code_challenge") != base64.RawURLEncoding.EncodeToString(proof[:]) {
		return ""
	}
	return p.state.User
}
