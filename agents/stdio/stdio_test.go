package stdio

import (
	"encoding/json"
	"flag"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	testbed.Main(m)
}

type record struct{ Text string }

func TestRecordsSurviveNoiseAndAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stream strings.Builder
		want := rapid.SliceOf(rapid.String()).Draw(t, "texts")
		for _, text := range want {
			line, _ := json.Marshal(record{text})
			stream.WriteString(rapid.SampledFrom([]string{"", "\n", "mise installed pi\n", " \r\n"}).Draw(t, "noise"))
			stream.WriteString(string(line) + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end"))
		}
		var pieces []io.Reader
		for rest := stream.String(); rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "piece")
			pieces, rest = append(pieces, strings.NewReader(rest[:n])), rest[n:]
		}

		var got []string
		err := readRecords(io.MultiReader(pieces...), 1<<20, func(line []byte) bool {
			var r record
			got = append(got, "")
			ok := json.Unmarshal(line, &r) == nil
			got[len(got)-1] = r.Text
			return ok
		})
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func start(t *testing.T, script string) *Peer {
	t.Helper()
	peer, err := Start(process.Spec{Args: []string{"sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(peer.Close)
	return peer
}

func TestLargeRecordsGoBothWays(t *testing.T) {
	peer, text := start(t, "cat"), strings.Repeat("x", 5<<20)
	peer.Send(record{text})
	peer.Send(record{"after"})
	for _, want := range []string{text, "after"} {
		var got record
		if err := json.Unmarshal(testbed.Receive(t, peer.Records(), "an echo"), &got); err != nil || got.Text != want {
			t.Fatalf("got %d bytes, %v", len(got.Text), err)
		}
	}
}

func TestEndIsExplained(t *testing.T) {
	for script, want := range map[string]string{
		"echo out of cheese >&2; exit 4": "status 4\n\nout of cheese",
		"cat /dev/zero":                  "more than 64 MiB",
	} {
		peer := start(t, script)
		if line := testbed.Receive(t, peer.Records(), "the end"); line != nil || !strings.Contains(peer.Err().Error(), want) {
			t.Errorf("%s: got %.20q and %v", script, line, peer.Err())
		}
	}
}
