package composer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"io"
	"omacrew/agents/workspace/paths"
	"slices"
	"sync"
	"testing"

	"github.com/diamondburned/gotk4/pkg/gio/v2"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/choices"
	"omacrew/agents/grant"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/panetest"
	"omacrew/ui/view"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// fakeDrafts keeps drafts as the store does, by Thread or else by Bot.
type fakeDrafts struct {
	// copying is called for each file, which "broken" then fails to be.
	copying func()
	sent    panetest.Log[string]
	// listing is called before index is returned.
	listing func()
	index   paths.Index

	mu     sync.Mutex
	drafts map[store.Place]store.Draft
}

func (f *fakeDrafts) edit(at store.Place, edit func(*store.Draft)) store.Draft {
	f.mu.Lock()
	defer f.mu.Unlock()
	draft := f.drafts[at]
	edit(&draft)
	f.drafts[at] = draft
	return draft
}

func (f *fakeDrafts) Draft(at store.Place) (store.Draft, error) {
	return f.edit(at, func(*store.Draft) {}), nil
}
func (f *fakeDrafts) OpenDraft(at store.Place) (store.Draft, error) { return f.Draft(at) }

func (f *fakeDrafts) SaveDraft(at store.Place, text string, cursor int) error {
	f.edit(at, func(draft *store.Draft) { draft.Text, draft.Cursor = text, cursor })
	return nil
}

func (f *fakeDrafts) AttachFile(at store.Place, path string) error {
	f.copying()
	if path == "broken" {
		return errors.New("The disk is full.")
	}
	f.edit(at, func(draft *store.Draft) {
		draft.Attachments = append(slices.Clip(draft.Attachments), store.Attachment{Name: path, Path: path})
	})
	return nil
}

func (f *fakeDrafts) Send(actor grant.Actor, outgoing bots.Outgoing) (store.Message, error) {
	if err := actor.MayGrantIf(outgoing.Selection.Mode != ""); err != nil {
		return store.Message{}, err
	}
	var attached []string
	f.edit(store.Place{Bot: outgoing.Bot, Thread: outgoing.Thread}, func(draft *store.Draft) {
		attached = view.Each(draft.Attachments, func(attachment store.Attachment) string { return attachment.Name })
		*draft = store.Draft{}
	})
	f.sent.Add(fmt.Sprintf("%s: %s %v", cmp.Or(outgoing.Thread, "new"), outgoing.Text, attached))
	return store.Message{Thread: cmp.Or(outgoing.Thread, "begun")}, nil
}

func (*fakeDrafts) Settings() (store.Settings, error)                     { return store.Settings{}, nil }
func (*fakeDrafts) SetDraftFolder(grant.Actor, store.Place, string) error { return nil }
func (*fakeDrafts) Attach(store.Place, string, io.Reader) error           { return nil }
func (*fakeDrafts) Detach(store.Attachment) error                         { return nil }
func (*fakeDrafts) EditMessage(int64, string) error                       { return nil }
func (*fakeDrafts) RemoveMessage(int64) error                             { return nil }
func (*fakeDrafts) ReleaseQueue(string) error                             { return nil }

func (*fakeDrafts) Commands(context.Context, string, string) ([]agents.Command, error) {
	return nil, nil
}

func (*fakeDrafts) SentTexts(string, string, int) ([]string, error) {
	return []string{"The latest", "Two\nlines"}, nil
}

func (*fakeDrafts) Origin(folder string) string { return folder }

func (*fakeDrafts) UnknownMention(store.Bot, string, string) string { return "" }

func (f *fakeDrafts) Paths(context.Context, ...string) paths.Index {
	f.listing()
	return f.index
}

// rig is a Composer whose files are copied only once finishCopying has been called.
type rig struct {
	*panetest.Rig
	composer      *Composer
	drafts        *fakeDrafts
	finishCopying func()
	unborn        store.Thread
}

func newRig(t *testing.T, mainThread *panetest.MainThread) *rig {
	r := &rig{Rig: mainThread.NewRig(t), drafts: &fakeDrafts{drafts: map[store.Place]store.Draft{}}}
	r.drafts.copying, r.finishCopying = r.NewDelay()
	r.Do(func() {
		services := Services{Store: r.drafts, Drafts: r.drafts, Messages: r.drafts, Workspace: r.drafts}
		r.composer = New(r.Views, services, gio.NewSimpleActionGroup(), Events{
			Sent:          func(string) {},
			NewThread:     func(string) NewThread { return NewThread{Thread: r.unborn} },
			FolderChanged: func() {},
		})
		r.Window.SetChild(r.composer.Root)
	})
	return r
}

func (r *rig) open(thread string) {
	r.Do(func() { r.composer.Show("ada", thread) })
	r.Await("the draft", func() bool { return !r.composer.loading })
}

func (r *rig) attach(paths ...string) {
	r.Do(func() { r.composer.Attach(files.Incoming{Paths: paths}) })
}

func (r *rig) send(text string) {
	r.Do(func() {
		r.composer.Text.Buffer().SetText(text)
		r.composer.Send.Emit("clicked")
	})
}

func (r *rig) awaitText(text string) {
	r.Await("the text "+text, func() bool { return view.BufferText(r.composer.Text) == text })
}

// press is what the text view does with a key, short of moving the cursor.
func (r *rig) press(key uint) {
	r.Do(func() {
		if r.composer.handlesKey(key) {
			r.composer.keyPressed(key)
		}
	})
}

func (r *rig) write(text string) { r.Do(func() { r.composer.Text.Buffer().InsertAtCursor(text) }) }

func TestComposer(t *testing.T) {
	mainThread := panetest.Start(t)

	t.Run("typing goes on while 100,000 paths are listed, and Enter waits for them", func(t *testing.T) {
		r := newRig(t, mainThread)
		for i := range 100_000 {
			r.drafts.index = append(r.drafts.index, fmt.Sprintf("src/part%d/file%d.go", i/100, i))
		}
		r.drafts.index = append(r.drafts.index, "my notes/", "my notes/limiter.md")
		var finishListing func()
		r.drafts.listing, finishListing = r.NewDelay()
		r.open("first")
		r.write("Read @my")
		r.write("no")
		r.press(gdk.KEY_Return)
		r.awaitText("Read @myno")
		finishListing()
		r.awaitText(`Read @"my notes/`)
		r.press(gdk.KEY_Tab)
		r.awaitText(`Read @"my notes/limiter.md" `)
		r.write("and write to ada@example.org")
		r.press(gdk.KEY_Return)
		r.drafts.sent.Expect(r.Rig, `first: Read @"my notes/limiter.md" and write to ada@example.org []`)
	})

	t.Run("Up recalls Messages and never replaces what was typed", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("first")
		for range 3 {
			r.press(gdk.KEY_Up)
		}
		r.awaitText("Two\nlines")
		r.press(gdk.KEY_Down)
		r.awaitText("The latest")
		r.press(gdk.KEY_Down)
		r.awaitText("")
		r.press(gdk.KEY_Up)
		r.write(", changed")
		r.press(gdk.KEY_Up)
		r.press(gdk.KEY_Return)
		r.drafts.sent.Expect(r.Rig, "first: The latest, changed []")
	})

	t.Run("copying holds up no other write", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("first")
		r.attach("film")
		r.send("Watch this")
		r.AwaitWrites()
		r.open("second")
		r.send("Meanwhile")
		r.drafts.sent.Expect(r.Rig, "second: Meanwhile []")
		r.finishCopying()
		r.drafts.sent.Expect(r.Rig, "second: Meanwhile []", "first: Watch this [film]")
	})

	t.Run("later drafts keep their order and their own files", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("")
		r.attach("film")
		r.send("One")
		r.attach("song")
		r.send("Two")
		r.finishCopying()
		r.drafts.sent.Expect(r.Rig, "new: One [film]", "begun: Two [song]")
	})

	t.Run("a new Thread waits for what was typed behind its first Message", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("")
		r.send("One")
		r.attach("film")
		r.send("Two")
		r.Await("the new Thread", func() bool { return r.composer.at.shown.Thread == "begun" })
		r.send("Three")
		r.AwaitWrites()
		r.finishCopying()
		r.drafts.sent.Expect(r.Rig, "new: One []", "begun: Two [film]", "begun: Three []")
	})

	t.Run("a file that is still being copied can be sent alone", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("first")
		r.attach("film")
		r.send("")
		r.finishCopying()
		r.drafts.sent.Expect(r.Rig, "first:  [film]")
	})

	t.Run("nothing is sent without a file that failed", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("first")
		r.attach("broken", "film")
		r.send("One")
		r.send("Two")
		r.finishCopying()
		r.awaitText("One\nTwo")
		r.drafts.sent.Expect(r.Rig)
		r.Do(func() {
			if !slices.Contains(r.Toasts, "The Message could not be saved, so it was not sent: The disk is full.") {
				t.Errorf("the toasts were %q", r.Toasts)
			}
		})
		r.send("Never mind")
		r.drafts.sent.Expect(r.Rig, "first: Never mind [film]")
	})

	t.Run("a Message comes after a choice that was made before it", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("first")
		wait, finishChoosing := r.NewDelay()
		r.Do(func() {
			view.Write(r.Views, func() (struct{}, error) {
				wait()
				r.drafts.sent.Add("the choice")
				return struct{}{}, nil
			}, func(struct{}, error) {})
		})
		r.send("Go")
		finishChoosing()
		r.drafts.sent.Expect(r.Rig, "the choice", "first: Go []")
	})

	t.Run("quitting finishes the copy and the Message", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("first")
		r.attach("film")
		r.send("Last words")
		r.Do(func() {
			r.Views.Go(func(ctx context.Context) {
				<-ctx.Done()
				r.finishCopying()
			})
		})
		r.Views.Close()
		if sent := r.drafts.sent.Calls(); !slices.Equal(sent, []string{"first: Last words [film]"}) {
			t.Errorf("sent %q", sent)
		}
	})

	t.Run("who sends is settled at the click", func(t *testing.T) {
		r := newRig(t, mainThread)
		r.open("")
		r.unborn.Selection = choices.Selection{Mode: "anything goes"}
		r.attach("film")
		r.SetInputHolder("Editor")
		r.send("Go")
		r.SetInputHolder("")
		r.finishCopying()
		r.awaitText("Go")
		r.drafts.sent.Expect(r.Rig)
	})
}
