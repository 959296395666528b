package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// This file tells of a page's console and of its requests.

//go:embed scripts/timers.js
var timersScript string

const (
	// maxListed is how many of the latest messages or requests are listed.
	maxListed = 30
	// maxBody is the most characters given of a body or of a script's result.
	maxBody = 4000
	// shortestSecret is the length from which a cookie's value is hidden. Shorter ones, such as “en”, occur anywhere.
	shortestSecret = 8
)

// withSignal calls a script's function with the name of the event through which our scripts in two worlds talk. The page
// cannot guess that.
func (t *Tab) withSignal(script string) string { return "(" + script + `)("` + string(t.page) + `")` }

// observe has the page, or a frame of another process, report to the journal. Pages that no Driver takes on are left alone.
func (t *Tab) observe(session sessionID) {
	t.mu.Lock()
	known := t.observed[session]
	t.observed[session] = true
	t.mu.Unlock()
	if known {
		return
	}
	<-t.followed
	t.pipe.send(session, "Page.enable", nil)
	t.pipe.send(session, "Runtime.enable", nil)
	t.pipe.send(session, "Log.enable", nil)
	t.pipe.send(session, "Network.enable", struct {
		Total int `json:"maxTotalBufferSize"`
		Each  int `json:"maxResourceBufferSize"`
		Post  int `json:"maxPostDataSize"`
	}{Total: 4 << 20, Each: 1 << 20, Post: 1})
	t.pipe.send(session, "Runtime.addBinding", struct {
		Name  string `json:"name"`
		World string `json:"executionContextName"`
	}{"omacrewReport", ourWorld})
	for world, script := range map[string]string{"": timersScript, ourWorld: watchScript} {
		t.pipe.send(session, "Page.addScriptToEvaluateOnNewDocument", struct {
			Source string `json:"source"`
			World  string `json:"worldName,omitempty"`
			Now    bool   `json:"runImmediately"`
		}{t.withSignal(script), world, true})
	}
}

func (t *Tab) awaitsRequest() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.journal.awaitsRequest()
}

// trouble is one line on the current tab's new errors, and its requests that are still pending. It is empty if there are
// none.
func (in *inspector) trouble(ctx context.Context) string {
	t := in.tabs.current
	var failed, waiting []request
	var logged []string
	t.change(func() {
		for _, r := range t.journal.requests {
			switch {
			case r.hasFailed() && !r.reported:
				r.reported = true
				failed = append(failed, *r)
			case r.isPending() && r.byBot && time.Since(r.began) < batchLimit:
				waiting = append(waiting, *r)
			}
		}
		for i, m := range t.journal.messages {
			if m.level == "error" && !m.reported {
				t.journal.messages[i].reported = true
				logged = append(logged, m.text)
			}
		}
	})
	if len(failed)+len(waiting)+len(logged) == 0 {
		return ""
	}
	masked, err := in.newMask(ctx)
	if err != nil {
		return "" // a Chromium that has gone shows elsewhere
	}
	var problems, pending, parts []string
	for _, r := range failed {
		problems = append(problems, fmt.Sprintf("%s %s gave %s", r.method, briefAddress(masked(r.url)), r.outcome()))
	}
	for _, text := range logged {
		problems = append(problems, quote(clip(masked(text), 120)))
	}
	for _, r := range waiting {
		pending = append(pending, r.method+" "+briefAddress(masked(r.url)))
	}
	if len(problems) > 0 {
		parts = append(parts, "New errors: "+firstOf(problems)+".")
	}
	if len(pending) > 0 {
		parts = append(parts, "Still pending: "+firstOf(pending)+".")
	}
	return strings.Join(parts, " ")
}

func firstOf(list []string) string {
	const most = 2
	if len(list) <= most {
		return strings.Join(list, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(list[:most], "; "), len(list)-most)
}

func briefAddress(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Host + parsed.Path
	}
	return quote(clip(address, 80))
}

// mask hides the secrets in a text. That comes before the text is cut, or the start of one would be left.
type mask func(string) string

// newMask hides stored passwords, the values of all the browser's cookies, and those of the headers that have carried a
// login in the current tab.
func (in *inspector) newMask(ctx context.Context) (mask, error) {
	t := in.tabs.current
	var jar struct{ Cookies []struct{ Value string } }
	if err := t.pipe.call(ctx, "", "Storage.getCookies", nil, &jar); err != nil {
		return nil, err
	}
	var pairs []string
	hide := func(value, as string) {
		if len(value) >= shortestSecret {
			pairs = append(pairs, value, as)
		}
	}
	for _, cookie := range jar.Cookies {
		hide(cookie.Value, "(a cookie)")
	}
	t.change(func() {
		for _, r := range t.journal.requests {
			for name, value := range r.sent {
				if secretHeader.MatchString(name) {
					hide(value[strings.LastIndexByte(value, ' ')+1:], "(a login)") // after such as “Bearer”
				}
			}
		}
	})
	logins := strings.NewReplacer(pairs...)
	return func(text string) string { return logins.Replace(in.passwords.hide(text)) }, nil
}

// develop carries out console, network or evaluate. The handle is nil unless a script is for an element.
func (in *inspector) develop(ctx context.Context, h *handle, a Action) (string, error) {
	if a.Action == "evaluate" {
		return in.runScript(ctx, h, a.Text)
	}
	t := in.tabs.current
	masked, err := in.newMask(ctx)
	switch {
	case err != nil:
		return "", err
	case a.Action == "console":
		return latest("Messages in the console", t.console(masked), a.Text), nil
	case a.Request == 0:
		return latest("Requests", t.network(masked), a.Text), nil
	}
	return t.describeRequest(ctx, a.Request, in.passwords.guarded(), masked)
}

// latest lists the last lines that have some text in them. They are masked already, or a secret could be found by trying.
func latest(what string, lines []string, text string) string {
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return !strings.Contains(strings.ToLower(line), strings.ToLower(text))
	})
	title := fmt.Sprintf("%s: %d", what, len(lines))
	if len(lines) > maxListed {
		title += fmt.Sprintf(", of which these are the last %d. Give text to choose others", maxListed)
	}
	return strings.Join(append([]string{title}, lines[max(0, len(lines)-maxListed):]...), "\n ")
}

func (t *Tab) console(masked mask) (lines []string) {
	t.change(func() {
		for i, m := range t.journal.messages {
			t.journal.messages[i].reported = true
			lines = append(lines, m.level+" "+quote(masked(m.text)))
		}
	})
	return lines
}

func (t *Tab) network(masked mask) (lines []string) {
	t.change(func() {
		for _, r := range t.journal.requests {
			r.reported = r.hasFailed()
			lines = append(
				lines,
				fmt.Sprintf("%d: %s %s %s %s", r.number, r.method, quote(masked(r.url)), r.outcome(), r.kind),
			)
		}
	})
	return lines
}

// secretHeader matches the names of those that carry a login.
var secretHeader = regexp.MustCompile(`(?i)cookie|authori[sz]|authenticat|token|secret|session|api-?key|csrf|xsrf`)

func headerLines(title string, headers map[string]string, masked mask) string {
	lines := []string{title}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !secretHeader.MatchString(name) && !strings.HasPrefix(strings.ToLower(name), "sec-") &&
			len(lines) <= maxListed {
			lines = append(lines, quote(name+": "+masked(headers[name])))
		}
	}
	return strings.Join(lines, "\n ")
}

// marked sets a page's text apart as read does.
func marked(text string) string {
	return "\n> " + strings.ReplaceAll(clip(text, maxBody), "\n", "\n> ")
}

// describeRequest gives no body that belongs to one of the guarded origins.
func (t *Tab) describeRequest(ctx context.Context, number int, guarded []string, masked mask) (string, error) {
	var r request
	t.change(func() {
		for _, known := range t.journal.requests {
			if known.number == number {
				r = *known
			}
		}
	})
	if r.number == 0 {
		return "", errors.New("there is no such request; network lists them")
	}
	parts := []string{
		fmt.Sprintf("Request %d: %s %s %s", r.number, r.method, quote(masked(r.url)), r.outcome()),
		headerLines("Sent:", r.sent, masked),
	}
	var body struct {
		PostData, Body string
		Base64Encoded  bool
	}
	which := struct {
		ID string `json:"requestId"`
	}{r.id}
	// What the page sent between batches may be the person's, such as a password during a takeover.
	isGuarded := isOn(guarded, r.url) || isOn(guarded, r.page)
	if r.hasBody && r.byBot && !isGuarded && t.call(ctx, r.session, "Network.getRequestPostData", which, &body) == nil {
		parts = append(parts, "Its body:"+marked(masked(body.PostData)))
	}
	parts = append(parts, headerLines("Received:", r.received, masked))
	switch {
	case isGuarded:
		parts = append(parts, "This tab has received a password for that site, so no bodies are shown.")
	case !r.byBot:
		parts = append(parts, "It began between your calls, so its bodies are not shown.")
	case t.call(ctx, r.session, "Network.getResponseBody", which, &body) != nil || body.Base64Encoded:
		parts = append(parts, "Its body is no text, or has not been kept.")
	default:
		parts = append(parts, "Its body:"+marked(masked(body.Body)))
	}
	return strings.Join(parts, "\n"), nil
}
