package browser

import (
	"testing"

	"omacrew/build-aux/testbed"
)

func TestNamesAreLookedUpWhenTheActionRuns(t *testing.T) {
	o, _ := open(t, `<div id=month></div><button onclick="setTimeout(() => menu.hidden = false, 900)">File</button>
		<p id=menu hidden><button onclick="window.exported = true">Export…</button></p><button>Delete all</button>
		<script>
		let shown = 12
		const draw = () => { month.innerHTML = '<button onclick="shown--; draw()">Prev</button> Month ' + shown }
		draw()
		</script>`)
	answer := o.do(named("click", "Prev"), named("click", " prev "), named("click", "File"), named("click", "Export"))
	expect(t, answer, `+ "Month 10"`)
	o.expectState("exported", "true")
	o.fail(`these are like it:`+"\n ["+o.ref("Delete all"), named("click", "Delete"))
}

func TestWithinNarrowsANameToItsRowOrSection(t *testing.T) {
	testbed.Slow(t)
	o, _ := open(t, `<body onclick="window.last = event.target.id">
		<table><tr><td>Order 1<td><button id=one>Delete</button><tr><td>Order 10<td><button id=ten>Delete</button>
		<tr><td>Order 2<td>sent</table>
		<ul><li>Ada Lovelace <button id=ada>Edit</button><li>Bob <button id=bob>Edit</button><li>Cy</ul>
		<h2>Billing</h2><p><input id=billing aria-label=Street><h2>Shipping</h2><p><input id=shipping aria-label=Street>
		<h2>Other</h2><p>Nothing
		<fieldset><legend>Home</legend><button id=home>Save</button></fieldset>
		<div class=card><div class=title>Work</div><div class=actions><button id=work>Save</button></div></div>
		<div class=card><div class=title>Holiday</div></div>`)
	for _, c := range [][3]string{
		{"Delete", "Order 1", "one"}, {"Delete", "order 10", "ten"}, {"Edit", "Ada", "ada"}, {"Edit", "Bob", "bob"},
		{"Street", "Shipping", "shipping"}, {"Street", "Billing", "billing"}, {"Save", "Home", "home"}, {"Save", "Work", "work"},
	} {
		o.do(Action{Action: "click", Name: c[0], Within: c[1]})
		o.expectState("last", `"`+c[2]+`"`)
	}
	for _, c := range [][2]string{{"Delete", "Order 2"}, {"Edit", "Cy"}, {"Street", "Other"}, {"Save", "Holiday"}} {
		o.fail("none is within", Action{Action: "click", Name: c[0], Within: c[1]})
	}
	_, err := o.try(named("click", "Edit"))
	expect(
		t,
		err.Error(),
		"2 things have that name",
		`button "Edit" in "Ada Lovelace Edit"`,
		`button "Edit" in "Bob Edit"`,
	)
	o.expectState("last", `"work"`)
}
