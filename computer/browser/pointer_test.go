package browser

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"omacrew/build-aux/testbed"
)

// inFrontAndBehind runs a test in the window that is shown, and in one behind it, which draws no frames.
func inFrontAndBehind(t *testing.T, page string, test func(o *bot)) {
	for range 2 {
		o, _ := open(t, page)
		test(o)
	}
}

func TestGestures(t *testing.T) {
	testbed.Slow(t)
	inFrontAndBehind(t, `<style>#menu div { display: none } #menu:hover div { display: block }</style>
		<div id=menu style="width: 99px"><button aria-haspopup=menu onclick="did.push('File')">File</button>
		<div><button onclick="did.push('export')">Export</button></div></div>
		<p id=milk>Milk</p><p draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'payload')">Card</p>
		<p ondragover="return false" ondrop="did.push(textContent = event.dataTransfer.getData('text/plain')); return false">Done</p>
		<p onpointerdown="window.held = true">Knob</p><p onpointerup="held && did.push(textContent = 'knob')">End</p><p>Nowhere</p>
		<script>
		const did = []
		milk.ondblclick = () => did.push("double")
		milk.oncontextmenu = () => did.push("right")
		milk.onclick = event => event.shiftKey && did.push("shift")
		</script>`, func(o *bot) {
		expect(t, o.seen, `button "File" submenu`, `"Card" draggable`, `clickable "Milk"`, `clickable "Done"`)
		o.do(named("hover", "File"), named("click", "Export"),
			Action{Action: "click", Name: "Milk", Count: 2}, Action{Action: "click", Name: "Milk", Button: "right"},
			Action{Action: "click", Name: "Milk", Key: "Shift"},
			Action{Action: "drag", Name: "Card", To: "Done"}, Action{Action: "drag", Name: "Knob", To: "End"})
		o.expectState("did.join()", `"export,double,right,shift,payload,knob"`)
		o.fail("nothing in the outline has changed", Action{Action: "drag", Name: "Card", To: "Nowhere"})
	})
}

func TestAClickIsCheckedWhereItLands(t *testing.T) {
	testbed.Slow(t)
	const picture = `<svg xmlns='http://www.w3.org/2000/svg' width='20' height='20'><rect width='20' height='20'/></svg>`
	late := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-time.After(100 * time.Millisecond)
		w.Header().Set("Content-Type", "image/svg+xml")
		fmt.Fprint(w, picture)
	}))
	t.Cleanup(late.Close)
	o, _ := open(
		t,
		`<style>#icon { content: url("data:image/svg+xml,`+picture+`") } #icon:hover { content: url(`+late.URL+`) }</style>
		<div style="height: 40px" onclick="did.push(event.target.id || 'around')"><span id=icon title=Star onclick=""></span></div>
		<button onmouseover="style.marginLeft = '300px'" onclick="did.push('shy')">Shy</button><script>const did = []</script>`,
	)
	o.do(named("click", "Star"), named("click", "Shy"))
	o.expectState("did.join()", `"icon,shy"`)
}

func TestEachHandlerHasItsOwnReference(t *testing.T) {
	testbed.Slow(t)
	o, _ := open(t, `<style>.icon { float: right; width: 20px; height: 20px }</style>
		<div style="cursor: pointer; width: 200px"><span id=reply>Reply</span> <span id=forward>Forward</span></div>
		<div id=mail style="cursor: pointer; width: 120px">Mail <span id=bin style="display: inline-block; width: 70px">🗑</span></div>
		<ul style="width: 200px"><li id=docs>Docs<ul><li id=a>a.txt<li id=b>b.txt</ul></ul>
		<div style="width: 80px; height: 30px"><span id=trash class="icon icon-trash"></span><span id=star class="icon star"></span></div>
		<button class=ql-bold style="height: 20px"></button><button><img src=/img/print.png width=9 height=9></button>
		<script>for (const part of document.querySelectorAll("[id]")) {
			part.addEventListener("click", event => { event.stopPropagation(); window.last = part.id })
		}</script>`)
	for name, id := range map[string]string{
		"Reply": "reply", "Forward": "forward", "Mail": "mail", "🗑": "bin", "Docs": "docs", "b.txt": "b", "trash": "trash",
	} {
		o.do(o.clickOf(name))
		o.expectState("last", `"`+id+`"`)
	}
	expect(
		t,
		o.seen,
		`"star" (name guessed)`+"\n["+o.ref("trash"),
		`button "bold" (name guessed)`,
		`"print" (name guessed)`,
	)
}

func TestScroll(t *testing.T) {
	testbed.Slow(t)
	inFrontAndBehind(
		t,
		`<div id=grid role=grid aria-label=Orders aria-rowcount=5000 style="height: 200px; overflow: auto">
		<div id=rows style="height: 100000px; position: relative"></div></div><p style="margin-top: 3000px">The end
		<script>(grid.onscroll = () => {
			const first = grid.scrollTop / 20 | 0
			rows.innerHTML = Array.from({length: 10}, (_, i) =>
				"<div role=row style='position: absolute; top: " + (first + i) * 20 + "px'>Order " + (first + i + 1) + "</div>").join("")
		})()</script>`,
		func(o *bot) {
			expect(t, o.seen, `grid "Orders" rows=5000 scrolls down`)
			expect(
				t,
				o.do(Action{Action: "scroll", Name: "Orders", Direction: "down", Amount: 10}),
				`row "Order 91"`,
				"scrolls up and down",
			)
			expect(
				t,
				o.do(Action{Action: "scroll", Name: "Order 95", Direction: "down", Amount: 9999}),
				`"Order 5000"`,
				"no further down",
			)
			o.do(Action{Action: "scroll", Direction: "down"})
			o.expectState("scrollY > 400 && scrollY < 700", "true")
			o.do(named("scroll", "The end"))
			o.expectState("scrollY > 2000", "true")
		},
	)
}

func TestScreenshots(t *testing.T) {
	testbed.Slow(t)
	inFrontAndBehind(t, `<body style="background: #00f"><button style="margin: 2000px 50px; width: 120px; height: 60px;
		border: 0; background: #0f0">Go</button>`, func(o *bot) {
		o.do(
			Action{Action: "screenshot"},
			named("screenshot", "Go"),
			Action{Action: "screenshot", Name: "Go", Refs: true},
		)
		for i, want := range []string{"{0 0 255 255}", "(120,60) {0 255 0 255}", "(120,60) {208 0 112 255}"} {
			picture, err := png.Decode(bytes.NewReader(o.pictures[i]))
			must(t, err)
			expect(t, fmt.Sprint(picture.Bounds().Size(), " ", picture.At(0, 30)), want)
		}
	})
}

func TestADragThatLandsElsewhereStopsTheBatch(t *testing.T) {
	o, _ := open(t, `<div><p id=card draggable=true>Card</div>
		<div ondragenter="this.append(card)" style="height: 200px"><p>Doing</div><div><p>Finished</div>`)
	o.fail("landed elsewhere", Action{Action: "drag", Name: "Card", To: "Finished"})
}
