package a11y_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/a11y"
)

func TestAGTK3FormIsFilledInOneBatch(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	b := r.newBot()
	form := r.open([]string{"zenity", "--forms", "--title=Sign up", "--add-entry=Name", "--add-password=Secret",
		"--add-combo=Size", "--combo-values=Small|Large"})
	whole := b.await("Secret")
	has(t, whole, `dialog "Sign up"`, "\"Name\"\n  [e1] textbox\n  \"Secret\"\n  [e2] textbox password")
	size, ok := b.ref(whole, "combobox"), b.ref(whole, `button "OK"`)

	b.refuses(click(size), "takes select")
	b.refuses(choose(size, "Huge"), `"Small" "Large"`)
	changes := b.run(
		fill(b.ref(whole, "textbox\n"), "Zoë 👩‍🚀"),
		fill(b.ref(whole, "textbox password"), "hunter2"),
		choose(size, "large"),
		a11y.Action{Action: "read"},
	)
	has(t, changes, "Changes:", `textbox = "Zoë 👩`, `combobox = "Large"`)
	lacks(t, changes, "hunter2", "●", `button "OK"`)
	if b.settled != 3 {
		t.Errorf("three changes settled %d times", b.settled)
	}

	b.run(click(ok))
	if got := form.line(); got != "Zoë 👩‍🚀|hunter2|Large" {
		t.Errorf("the form got %q", got)
	}
	testbed.Receive(t, form.Done(), "the form to close")
	b.findsStale(ok)
}

func TestAHugeListIsCappedAndCanStillBeChosenFrom(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	b := r.newBot()
	args := []string{"zenity", "--list", "--column=Row", "--height=400"}
	for i := range 10_000 {
		args = append(args, fmt.Sprint("row ", i))
	}
	list := r.open(args)
	whole := b.await("row 3")
	has(t, whole, "there is more here")
	if lines := strings.Count(whole, "\n"); lines > 60 {
		t.Errorf("the outline has %d lines", lines)
	}
	has(t, b.run(click(b.ref(whole, `cell "row 2"`))), `cell "row 2" selected`)
	scrollbar := regexp.MustCompile(`\[(e\d+)\] scrollbar = "0" max=(\d+)`).FindStringSubmatch(whole)
	if scrollbar == nil {
		t.Fatalf("no scrollbar in\n%s", whole)
	}
	b.run(fill(scrollbar[1], scrollbar[2]))
	scrolled := b.await("row 999")
	has(t, scrolled, `columnheader "Row"`)
	lacks(t, scrolled, `"row 2"`)
	b.run(choose(b.ref(whole, "table"), "row 400"), click(b.ref(whole, `button "OK"`)))
	if got := list.line(); got != "row 400" {
		t.Errorf("the list got %q", got)
	}
}

func TestSeveralRowsCanBeSelectedAndTicked(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	b := r.newBot()
	list := r.open([]string{"zenity", "--list", "--multiple", "--column=Fruit", "Apple", "Pear", "Plum"})
	whole := b.await("Plum")
	table := b.ref(whole, "table")
	b.run(choose(table, "Pear"), choose(table, "Apple", "Plum"), click(b.ref(whole, `button "OK"`)))
	if got := list.line(); got != "Apple|Plum" {
		t.Errorf("the list got %q", got)
	}

	testbed.Receive(t, list.Done(), "the list to close")
	list = r.open(
		[]string{"zenity", "--list", "--checklist", "--column=Buy", "--column=Herb", "FALSE", "Dill", "FALSE", "Sage"},
	)
	whole = b.await("Sage")
	has(t, b.run(click(b.ref(whole, "checkbox"))), "checkbox checked")
	b.run(click(b.ref(whole, `button "OK"`)))
	if got := list.line(); got != "Dill" {
		t.Errorf("the checklist got %q", got)
	}
}

func TestACalendarIsInTheOutline(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	b := r.newBot()
	r.open([]string{"zenity", "--calendar", "--text=Arrival", "--day=10", "--month=3", "--year=2031"})
	has(t, b.await("Arrival"), `calendar "Calendar:" (click it with the computer tool)`)
}

func TestAModalDialogCanBeAnsweredAndGuardsItsParent(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	b := r.newBot()
	r.open([]string{gtk3Modal(t)})
	ask := b.ref(b.await("Asker Ask"), `button "Ask"`)
	b.run(click(ask))
	yes := b.ref(b.await("Really?"), `button "Yes"`)
	b.refuses(click(ask), "behind a modal dialog")
	b.run(click(yes))
	b.await("Agreed")
	b.findsStale(yes)
}
