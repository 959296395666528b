package jsonrpc_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"omacrew/agents/driver/jsonrpc"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	_ = flag.Set("rapid.seed", "1") // the command line overrides it
	os.Exit(m.Run())
}

type number struct{ N int }

// exchange is a Conn with a log of all that it writes and calls, beside the log that it should have.
type exchange struct {
	conn      *jsonrpc.Conn
	got, want []string
	// calls counts ours. open are those without a response, and held the ids of their requests without one.
	calls int
	open  []int
	held  []string
}

func (e *exchange) note(format string, args ...any) {
	e.got = append(e.got, fmt.Sprintf(format, args...))
}
func (e *exchange) expect(format string, args ...any) {
	e.want = append(e.want, fmt.Sprintf(format, args...))
}
func (e *exchange) receive(format string, args ...any) {
	e.conn.Receive(fmt.Appendf(nil, format, args...))
}

func newExchange(t *rapid.T) *exchange {
	e := &exchange{}
	e.conn = jsonrpc.New(func(record any) {
		encoded, err := json.Marshal(record)
		var sent struct{ Error *jsonrpc.Error }
		if err != nil || json.Unmarshal(encoded, &sent) != nil {
			t.Fatalf("wrote %+v (%v)", record, err)
		}
		if sent.Error != nil {
			var refused struct{ ID json.RawMessage }
			_ = json.Unmarshal(encoded, &refused)
			encoded = fmt.Appendf(nil, "refused %s with %d", refused.ID, sent.Error.Code)
		}
		e.note("%s", encoded)
	})
	jsonrpc.Handle(e.conn, "known", func(id jsonrpc.ID, params number) { e.note("handled %s with %d", id, params.N) })
	return e
}

// call makes a further call from within the response to one that gets 1.
func (e *exchange) call() {
	e.calls++
	id := e.calls
	e.open = append(e.open, id)
	e.expect(`{"jsonrpc":"2.0","id":%d,"method":"ours","params":{"N":%[1]d}}`, id)
	jsonrpc.Call(e.conn, "ours", number{id}, func(result number, err *jsonrpc.Error) {
		if err != nil {
			e.note("%d failed with %d, saying something: %v", id, err.Code, err.Error() != "")
			return
		}
		e.note("%d got %d", id, result.N)
		if result.N == 1 {
			e.call()
		}
	})
}

func take[T any](t *rapid.T, from *[]T) T {
	if len(*from) == 0 {
		t.Skip("nothing is pending, so rapid draws another step")
	}
	i := rapid.IntRange(0, len(*from)-1).Draw(t, "which")
	taken := (*from)[i]
	*from = slices.Delete(*from, i, i+1)
	return taken
}

func (e *exchange) response(t *rapid.T) {
	id := take(t, &e.open)
	form := rapid.SampledFrom([][2]string{
		{`"result":{"N":7}`, "got 7"},
		{`"result":{"N":1},"error":null`, "got 1"},
		{`"result":null`, "got 0"},
		{`"jsonrpc":"2.0"`, "got 0"},
		{`"result":"seven"`, "failed with 0, saying something: true"},
		{`"error":{"code":-5,"message":"no","data":[1]}`, "failed with -5, saying something: true"},
		{`"error":"no"`, "failed with 0, saying something: true"},
		{`"error":{"code":"ENOENT"}`, "failed with 0, saying something: true"},
	}).Draw(t, "form")
	e.expect("%d %s", id, form[1])
	for range rapid.IntRange(1, 2).Draw(t, "copies") {
		e.receive(`{"id": %d ,%s}`, id, form[0])
	}
}

// Their ids may be the same as ours, and need not survive a float.
var theirID = rapid.SampledFrom([]string{`0`, `1`, `2`, `"1"`, `""`, `"a \"b\" é"`, `"null"`, `9007199254740993`, `-3`})

func (e *exchange) request(t *rapid.T) {
	id := theirID.Draw(t, "id")
	switch rapid.IntRange(0, 2).Draw(t, "kind") {
	case 0:
		e.receive(`{"jsonrpc":"2.0","id":%s,"method":"known","params":{"N":3}}`, id)
		e.expect("handled %s with 3", id)
		e.held = append(e.held, id)
	case 1:
		e.receive(`{"jsonrpc":"2.0","id":%s,"method":"known","params":[]}`, id)
		e.expect("refused %s with %d", id, jsonrpc.InvalidParams)
	default:
		e.receive(`{"jsonrpc":"2.0","id":%s,"method":"other"}`, id)
		e.expect("refused %s with %d", id, jsonrpc.MethodNotFound)
	}
}

func (e *exchange) respond(t *rapid.T) {
	switch id := take(t, &e.held); rapid.IntRange(0, 2).Draw(t, "kind") {
	case 0:
		e.conn.Respond(jsonrpc.ID(id), number{4})
		e.expect(`{"jsonrpc":"2.0","id":%s,"result":{"N":4}}`, id)
	case 1:
		e.conn.Respond(jsonrpc.ID(id), nil)
		e.expect(`{"jsonrpc":"2.0","id":%s,"result":null}`, id)
	default:
		e.conn.Fail(jsonrpc.ID(id), 9, "no")
		e.expect("refused %s with 9", id)
	}
}

func (e *exchange) notification(t *rapid.T) {
	e.receive(`{"method":"known"%s}`, rapid.SampledFrom([]string{``, `,"id":null`, `,"params":null`}).Draw(t, "rest"))
	e.expect("handled  with 0")
	e.conn.Respond("", number{})
	e.conn.Notify("told", nil)
	e.expect(`{"jsonrpc":"2.0","method":"told"}`)
}

func (e *exchange) junk(t *rapid.T) {
	e.conn.Receive([]byte(rapid.SampledFrom([]string{
		``,
		`null`,
		`7`,
		`[]`,
		`{}`,
		"mise \xff WARN",
		`{"method":"other"}`,
		`{"method":"known","params":3}`,
		`{"method":5}`,
		`{"id":null,"error":{"code":-32700}}`,
		fmt.Sprintf(`{"id":%d,"result":{`, e.calls),
		fmt.Sprintf(`{"id":%d,"result":{}}`, e.calls+1),
		fmt.Sprintf(`{"id":"%d","result":{}}`, e.calls),
		fmt.Sprintf(`{"id":%d,"level":"info"}`, e.calls),
	}).Draw(t, "junk")))
}

func TestAnyInterleavingIsHandledOnceAndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := newExchange(t)
		t.Repeat(map[string]func(*rapid.T){
			"call": func(*rapid.T) { e.call() }, "response": e.response, "request": e.request, "respond": e.respond,
			"notification": e.notification, "junk": e.junk,
			"": func(t *rapid.T) {
				if !slices.Equal(e.got, e.want) {
					t.Fatalf("got\n%q, want\n%q", e.got, e.want)
				}
				e.got, e.want = nil, nil
			},
		})
	})
}
