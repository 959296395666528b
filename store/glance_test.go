package store

import (
	"slices"
	"testing"
)

func TestGlancesAtAThread(t *testing.T) {
	s := open(t, t.TempDir())
	user := startTurn(s, "Ada", "Build it")
	call := must(
		s.OpenEntry(Entry{Thread: user.Thread, Turn: user.Turn, Kind: ToolEntry, Text: "bash", Subject: "make"}),
	)
	if end := must(s.OutputEnd(call, 4)); end != "" {
		t.Errorf("no output ends in %q", end)
	}
	succeed(t, s.SetOutput(call, EntryOpen, Output{Text: "one\ntwo é"}))
	if end := must(s.OutputEnd(call, 4)); end != "o é" {
		t.Errorf("the output ends in %q", end)
	}

	reply := must(s.OpenEntry(Entry{Thread: user.Thread, Turn: user.Turn, Kind: TextEntry, Text: "Still "}))
	succeed(t, s.AppendText(reply, "going"))
	startTurn(s, "Bo", "Elsewhere")
	texts := must(s.TextsBefore(user.Thread, call, Latest, 10))
	if len(texts) != 2 || texts[0].Text != "Still going" || texts[1].Subject != "make" {
		t.Errorf("the texts are %+v", texts)
	}

	thread := must(s.Thread(user.Thread))
	succeed(t, s.AddFrame(thread, Frame{Entry: call}, []byte("first")))
	succeed(t, s.AddFrame(thread, Frame{Entry: call}, []byte("last")))
	if got, want := must(s.LastFrame(call)), must(s.Frames(user.Turn))[1].Path; got != want {
		t.Errorf("the last frame is %s, not %s", got, want)
	}
}

func TestOccurrences(t *testing.T) {
	const text = "Crème in main.go, not domain or main; 東京タワー"
	var found []string
	for _, at := range Occurrences(text, "crem main.go 東京") {
		found = append(found, text[at[0]:at[1]])
	}
	if want := []string{"Crème", "main.go", "東京"}; !slices.Equal(found, want) {
		t.Errorf("found %q", found)
	}
}
