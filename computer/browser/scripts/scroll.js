// Scrolls by some times the size of the view, or without a direction brings the element into view.
async function ({x, y}) {
  // A page hears of scrolling with its next frame. A window behind another draws none, so it is told.
  const announce = scroller => new Promise(resolve => {
    const target = scroller === document.scrollingElement ? document : scroller
    const timer = setTimeout(() => resolve(target.dispatchEvent(new Event("scroll", {bubbles: target === document}))), 100)
    requestAnimationFrame(() => resolve(clearTimeout(timer)))
  })
  if (!x && !y) {
    this.scrollIntoView({block: "start", behavior: "instant"})
    await announce(document.scrollingElement)
    return {}
  }

  const page = document.scrollingElement
  const overflows = box => x ? box.scrollWidth > box.clientWidth + 1 : box.scrollHeight > box.clientHeight + 1
  const scrolls = box => overflows(box) &&
    (box === page || /auto|scroll/.test(getComputedStyle(box)[x ? "overflowX" : "overflowY"]))
  const area = box => box.clientWidth * box.clientHeight
  // A grid holds the part that scrolls, and a row is held by it.
  let scroller = scrolls(this) ? this : [...this.querySelectorAll("*")].filter(scrolls).sort((a, b) => area(b) - area(a))[0]
  for (let above = this; !scroller && above; above = above.parentElement ?? above.getRootNode().host) {
    if (scrolls(above)) scroller = above
  }
  if (!scroller) return {problem: "there is nothing to scroll that way"}

  // What was at the edge stays in view.
  const share = .9
  const position = () => x ? scroller.scrollLeft : scroller.scrollTop
  const before = position(), wanted = (x * scroller.clientWidth + y * scroller.clientHeight) * share
  scroller.scrollBy({left: x && wanted, top: y && wanted, behavior: "instant"})
  const atEnd = Math.abs(position() - before - wanted) > 2
  await announce(scroller)
  return {atEnd}
}
