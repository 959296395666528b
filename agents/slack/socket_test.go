package slack

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

func TestAnEndlessEventIsRefused(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		event, err := conn.NextWriter(websocket.TextMessage)
		for piece := make([]byte, 64<<10); err == nil; {
			_, err = event.Write(piece)
		}
	}))
	defer server.Close()
	conn, err := dial(t.Context(), "ws"+strings.TrimPrefix(server.URL, "http"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, read, err := conn.ReadMessage(); !errors.Is(err, websocket.ErrReadLimit) || len(read) > 4<<20 {
		t.Errorf("got %v after %d bytes", err, len(read))
	}
}
