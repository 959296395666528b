package skills

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
)

func TestASetKeepsItsRevision(t *testing.T) {
	r := newRig(t, "")
	r.write("a/SKILL.md", skillText("Notes", "Old\ndisable-model-invocation: true"))
	r.write("a/ref/long.md", strings.Repeat("é", maxRead))
	r.write("a/logo.png", "\x89PNG\x00")
	r.install("~/a", "")
	old := r.Hold(nil)
	r.write("a/SKILL.md", skillText("Notes", "New"))
	if _, changed, err := r.Update(t.Context(), granttest.Person, "notes"); !changed || err != nil {
		t.Fatalf("the update gave %t, %v", changed, err)
	}
	newer := r.Hold(nil)
	r.must(r.SetEnabled(granttest.Person, "notes", false))
	none := r.Hold(nil)
	if len(none.Skills) > 0 || none.Revision == newer.Revision || old.Revision == newer.Revision ||
		!old.Skills[0].ByHandOnly {
		t.Errorf("the Sets are %+v, %+v and %+v", old, newer, none)
	}
	r.must(r.Remove("notes"))

	r.expectRead(old, "NOTES", "SKILL.md", "description: Old")
	r.expectRead(newer, "notes", "", "- ref/long.md\n\nDo it well.")
	r.expectRead(old, "notes", old.Skills[0].Folder+"/ref/long.md", "é\n[Cut short")
	r.must(os.Symlink(r.path("a/SKILL.md"), old.Skills[0].Folder+"/link"))
	for file, reason := range map[string]string{
		"../../../list.json": "outside", r.path("a/SKILL.md"): "outside", "link": "escapes", "ref": "regular file",
		"logo.png": old.Skills[0].Folder + "/logo.png",
	} {
		_, err := old.Read("notes", file)
		expectError(t, err, reason)
	}
	r.expectRevisions(2)
	old.Release()
	r.expectRevisions(1)
	newer.Release()
	r.expectRevisions(0)
}

func TestUpdatesThatFellDueRunAtTheStart(t *testing.T) {
	r := newRig(t, "")
	if next := r.nextRound(); !next.IsZero() {
		t.Errorf("with nothing installed, a round is planned for %v", next)
	}
	for _, name := range []string{"a-off", "b-fine", "c-broken"} {
		r.write(name+"/SKILL.md", skillText(name, "Old"))
		r.install("~/"+name, "")
		r.write(name+"/SKILL.md", skillText(name, "New"))
	}
	r.write("c-broken/SKILL.md", "")
	r.must(r.SetEnabled(granttest.Person, "a-off", false))
	if wait := time.Until(r.nextRound()); wait.Round(time.Hour) != 6*time.Hour {
		t.Errorf("the next round is in %v", wait)
	}
	r.Close()
	for i := range r.records {
		r.records[i].Due = time.Now().Add(-time.Minute)
	}
	r.must(r.save(r.records))
	r.write("library/staging/1/half/SKILL.md", "cut off")
	r.write("library/revisions/unlisted/b-fine/SKILL.md", "whole, but never listed")

	r.open()
	for r.Named("c-broken")[0].UpdateFailure == "" {
		testbed.Receive(t, r.changed, "the updates")
	}
	for name, want := range map[string]string{"a-off": "Old", "b-fine": "New", "c-broken": "Old"} {
		if got := r.Named(name)[0].Details(); got.Description != want || !strings.Contains(got.Text, want) {
			t.Errorf("%s is %+v", name, got)
		}
	}
	r.expectRevisions(3)
}

func TestAnUpdateDoesNotBringBackWhatWasRemoved(t *testing.T) {
	var library atomic.Pointer[Library]
	r := newRig(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if l := library.Load(); l != nil {
			if err := l.Remove("pdf"); err != nil {
				t.Error(err)
			}
		}
		_, _ = w.Write(download())
	}).URL)
	r.install("o/r/pdf", "")
	library.Store(r.Library)
	_, _, err := r.Update(t.Context(), granttest.Person, "pdf")
	expectError(t, err, "removed")
	r.expectRevisions(0)
}

func TestDamageCostsNoSkill(t *testing.T) {
	r := newRig(t, "")
	r.write("a/SKILL.md", skillText("a", "b"))
	r.must(os.Remove(r.install("~/a", "").Path))
	if r.Named("a")[0].Problem == "" {
		t.Error("a lost SKILL.md is not reported")
	}
	if mended, _, err := r.Update(t.Context(), granttest.Person, "a"); err != nil || mended.Problem != "" {
		t.Errorf("the update gave %+v, %v", mended, err)
	}
	r.Close()
	r.write("library/list.json", "[{")
	r.open()
	r.expectRefusal("~/a", "", "list.json")
	r.expectRevisions(1)
}
