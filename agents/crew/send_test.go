package crew_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"omacrew/agents/crew"
	"omacrew/store"
)

func TestAttachmentsReachTheModelFromOurOwnCopies(t *testing.T) {
	r := newRig(t)
	var picture bytes.Buffer
	r.check(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4000, 100))))
	photo, notes := filepath.Join(r.home, "my “photo”.dat"), filepath.Join(r.home, "notes.txt")
	r.check(os.WriteFile(photo, picture.Bytes(), 0o600))
	r.check(os.WriteFile(notes, []byte("buy milk"), 0o600))
	r.check(r.SetPaused(true))
	message := r.send("", "", photo, notes)
	r.check(os.Remove(photo))
	r.check(os.Remove(notes))
	r.check(r.SetPaused(false))
	r.finish(message, store.TurnDone)

	prompt, attached := r.model.Last().Prompt(), r.entries(message.Thread)[0].Attachments
	if len(prompt.Pictures) != 1 || len(attached) != 2 {
		t.Fatalf("the model got %d pictures of %+v", len(prompt.Pictures), attached)
	}
	if size, err := png.DecodeConfig(bytes.NewReader(prompt.Pictures[0])); err != nil || size.Width != 2000 || size.Height != 50 {
		t.Errorf("the picture is %+v (%v)", size, err)
	}
	r.expectContains(prompt.Text, "my “photo”.dat", attached[1].Path)
	if copied, err := os.ReadFile(attached[1].Path); string(copied) != "buy milk" {
		t.Errorf("our copy holds %q (%v)", copied, err)
	}
}

func TestARefusedMessageStoresNothing(t *testing.T) {
	r := newRig(t)
	good, pipe, huge := filepath.Join(r.home, "good"), filepath.Join(r.home, "pipe"), filepath.Join(r.home, "huge")
	r.check(os.WriteFile(good, []byte("fine"), 0o600))
	r.check(syscall.Mkfifo(pipe, 0o600))
	r.check(os.WriteFile(huge, nil, 0o600))
	r.check(os.Truncate(huge, crew.MaxAttachmentSize+1))
	for want, outgoing := range map[string]crew.Outgoing{
		"is a folder":           {Bot: "Ada", Files: []string{good, r.home}},
		"“absent” could not be": {Bot: "Ada", Files: []string{good, filepath.Join(r.home, "absent")}},
		"not an ordinary file":  {Bot: "Ada", Files: []string{good, pipe}},
		"larger than 100 MB":    {Bot: "Ada", Files: []string{good, huge}},
		"is empty":              {Bot: "Ada", Text: "\uFEFF \r\n\u00a0"},
		"at most 4 MiB":         {Bot: "Ada", Text: strings.Repeat("x", crew.MaxMessageSize+1)},
		"no Bot named “Eve”":    {Bot: "Eve", Text: "Hello"},
		"no Thread “thr_x”":     {Bot: "Ada", Thread: "thr_x", Text: "Hello"},
	} {
		_, err := r.Send(outgoing)
		r.expectError(err, want)
	}
	threads, err := r.Threads(r.bot.ID)
	r.check(err)
	if files := r.copies(); len(threads) > 0 || len(files) > 0 {
		t.Errorf("stored %v and %v", threads, files)
	}
}
