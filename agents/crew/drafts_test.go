package crew_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omacrew/agents/crew"
	"omacrew/store"
)

func (r *rig) expectDraft(at store.Place, want store.Draft) {
	r.t.Helper()
	if diff := cmp.Diff(want, must(r.Draft(at))); diff != "" {
		r.t.Fatalf("the draft differs: %s", diff)
	}
}

func TestADraftLastsUntilItIsSent(t *testing.T) {
	r := newRig(t)
	r.check(r.SetPaused(true))
	at, original := store.Place{Bot: r.bot.ID}, r.write("project/notes.txt", "buy milk")
	folder := filepath.Dir(original)
	r.check(errors.Join(r.SaveDraft(at, "Héllo\nthere", 3), r.SetDraftFolder(at, folder), r.AttachFile(at, original),
		r.Attach(at, "pasted", strings.NewReader("unwanted"))))
	r.check(r.Detach(must(r.Draft(at)).Attachments[1]))
	r.write("project/notes.txt", "changed")
	r.restart()
	draft := must(r.Draft(at))
	if draft.Text != "Héllo\nthere" || draft.Cursor != 3 || draft.Folder != folder || len(draft.Attachments) != 1 || len(r.copies()) != 1 ||
		string(must(os.ReadFile(draft.Attachments[0].Path))) != "buy milk" {
		t.Fatalf("the draft is %+v, with the files %q", draft, r.copies())
	}

	outgoing := crew.Outgoing{Bot: "ada", Text: draft.Text, FromDraft: true}
	r.check(os.RemoveAll(folder))
	_, err := r.Send(outgoing)
	r.expectError(err, "There is no folder")
	r.expectDraft(at, draft)

	r.check(os.Mkdir(folder, 0o700))
	message := must(r.Send(outgoing))
	r.expectDraft(at, store.Draft{})
	if thread := must(r.Thread(message.Thread)); thread.Folder != folder || thread.Title != "Héllo" || !cmp.Equal(message.Attachments, draft.Attachments) {
		t.Errorf("sent %+v to %+v", message, thread)
	}
	if r.Detach(message.Attachments[0]) == nil || len(r.copies()) != 1 {
		t.Error("an attachment was detached after it was sent")
	}
}

func TestADraftBelongsToItsThread(t *testing.T) {
	r := newRig(t)
	r.check(r.SetPaused(true))
	next := store.Place{Bot: r.bot.ID}
	r.check(r.SaveDraft(next, "next", 4))
	gone, kept := store.Place{Bot: r.bot.ID, Thread: r.send("", "One").Thread}, store.Place{Bot: r.bot.ID, Thread: r.send("", "Two").Thread}
	r.check(errors.Join(r.SaveDraft(gone, "gone", 0), r.SaveDraft(kept, "kept", 1), r.Attach(gone, "a", strings.NewReader("a"))))
	r.send(kept.Thread, "From a script")

	r.check(r.DeleteThread(gone.Thread))
	if r.SaveDraft(gone, "late", 0) == nil || r.Attach(gone, "late", strings.NewReader("b")) == nil || len(r.copies()) > 0 {
		t.Errorf("a deleted Thread took a draft. The files: %q", r.copies())
	}
	r.expectDraft(gone, store.Draft{})
	r.expectDraft(kept, store.Draft{Bot: r.bot.ID, Text: "kept", Cursor: 1})
	r.expectDraft(next, store.Draft{Bot: r.bot.ID, Text: "next", Cursor: 4})
}

func TestAttachmentsKeepAwkwardNames(t *testing.T) {
	r := newRig(t)
	at := store.Place{Bot: r.bot.ID}
	for i, name := range []string{"R&D <b>.txt", "two\nlines", " 'spaced' ", `back\slash`, "-rf", "100%20 #1?", strings.Repeat("𠮷", 63), "caf\xe9"} {
		r.check(r.AttachFile(at, r.write(name, name)))
		got := must(r.Draft(at)).Attachments[i]
		if got.Name != strings.ToValidUTF8(name, "\uFFFD") || string(must(os.ReadFile(got.Path))) != name {
			t.Errorf("%q became %+v", name, got)
		}
	}
}

func TestARefusedFileLeavesTheDraftAlone(t *testing.T) {
	r := newRig(t)
	at := store.Place{Bot: r.bot.ID}
	r.check(errors.Join(r.SaveDraft(at, "Look", 4), r.AttachFile(at, r.write("empty", ""))))
	before := must(r.Draft(at))
	huge, locked := r.write("huge", ""), r.write("locked", "x")
	r.check(errors.Join(os.Truncate(huge, crew.MaxAttachmentSize+1), os.Chmod(locked, 0)))
	for path, want := range map[string]string{
		r.home: "is a folder", huge: "“huge” is larger than 100 MB", locked: "“locked” could not be attached: permission denied",
		filepath.Join(r.home, "absent"): "no such file", "sftp://server/a.txt": "“sftp://server/a.txt” is not a file on this computer",
	} {
		r.expectError(r.AttachFile(at, path), want)
	}
	_, err := r.Send(crew.Outgoing{Bot: "Ada", Files: make([]string, 100), FromDraft: true})
	r.expectError(err, "at most 100 attachments")
	if r.expectDraft(at, before); len(r.copies()) != 1 {
		t.Errorf("the files are %q", r.copies())
	}
}
