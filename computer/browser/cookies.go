package browser

import (
	"context"
	"strconv"
	"time"
)

const (
	// cookieDelay lets the redirects and requests of one sign-in share a write.
	cookieDelay = 2 * time.Second
	// cookieBatch is how many changes make Chromium write its cookies at once, rather than within 30 s.
	cookieBatch = 512
)

func (b *Browser) noteVisit() {
	select {
	case b.visited <- struct{}{}:
	default:
	}
}

// keepCookies gets cookies to the disk soon after each visit, so that a login outlives a Chromium that is killed.
func (b *Browser) keepCookies() {
	for {
		select {
		case <-b.visited:
		case <-b.pipe.closed:
			return
		}
		select {
		case <-time.After(cookieDelay):
			_ = b.flushCookies(context.Background()) // Chromium still writes them in its own time
		case <-b.pipe.closed:
			return
		}
	}
}

// flushCookies stands in for a command that the protocol lacks. It changes one cookie, of a host that cannot exist,
// until the batch is full, and then deletes it.
func (b *Browser) flushCookies(ctx context.Context) error {
	type cookie struct {
		Name    string `json:"name"`
		Value   string `json:"value"`
		URL     string `json:"url"`
		Expires int    `json:"expires,omitempty"`
	}
	changes := make([]cookie, cookieBatch/2+2) // to replace a cookie is to delete one and add one
	for i := range changes {
		changes[i] = cookie{Name: "flush", Value: strconv.Itoa(i), URL: "https://flush.invalid"}
	}
	changes[len(changes)-1].Expires = 1
	return b.pipe.call(ctx, "", "Storage.setCookies", struct {
		Cookies []cookie `json:"cookies"`
	}{changes}, nil)
}
