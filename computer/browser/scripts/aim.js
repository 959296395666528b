// Scrolls an element into view and finds a point in its frame's viewport at which a click reaches it. Given a
// point within a frame that the element holds, it maps that point instead.
function ({within, guard, loose}) {
  const labels = [...this.labels ?? []]
  // An editor takes its keys in a tiny element, and its clicks in the part around that.
  if (this.editContext || this.localName === "textarea" && this.offsetHeight < 10) {
    let drawing = this
    while (drawing.parentElement && (drawing.offsetWidth < 50 || drawing.offsetHeight < 20)) drawing = drawing.parentElement
    labels.push(drawing)
  }
  const toggle = this.matches('input[type="checkbox"], input[type="radio"]')
  const root = this.getRootNode()

  // Follows slots and shadow hosts, as an event does. A closed root hides its slots from what is in them.
  const holds = (outer, node) => {
    const slotted = [...outer.querySelectorAll("slot")].flatMap(slot => slot.assignedNodes({flatten: true}))
    if (slotted.some(assigned => assigned.contains(node) || assigned.nodeType === Node.TEXT_NODE && assigned.parentNode === node)) return true
    while (node && node !== outer) node = node.assignedSlot ?? node.parentNode ?? node.host
    return !!node
  }
  // A styled checkbox is drawn by something beside or around it, which holds no other control.
  const dresses = hit => toggle && this.parentElement?.contains(hit) && this.parentElement !== document.body &&
    this.parentElement.querySelectorAll("input, button, select, textarea, a[href]").length === 1
  // A link within a label would take the click for itself.
  const labelled = hit => labels.some(label => holds(label, hit) && !label.contains(hit.closest("a[href], button")))
  // A widget may draw its value or its placeholder over a field that is only as wide as the cursor.
  const frames = hit => this.matches('input[role="combobox"], textarea') && this.offsetWidth < 20 &&
    !!this.parentElement?.parentElement?.contains(hit) && this.parentElement.parentElement !== document.body
  const control = 'a[href], button, input, select, textarea, [role="button"], [role="link"], [role="checkbox"]'
  // A control inside a row or a card would take the click for itself.
  const isOwn = node => {
    const taker = (node.closest ? node : node.parentElement)?.closest(control)
    return !taker || taker === this || !this.contains(taker) || taker.textContent.trim() === this.textContent.trim()
  }
  const reaches = hit => loose || holds(this, hit) && isOwn(hit) || labelled(hit) || dresses(hit) || frames(hit)

  // The middle of an element that holds others may be on one that has a handler of its own. Its first words are not.
  const ownWords = element => {
    if (loose || element.matches(control) || !element.firstElementChild) return []
    const direct = [...element.childNodes].filter(node => node.nodeType === Node.TEXT_NODE && node.data.trim())
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
    while (!direct.length && texts.nextNode()) {
      if (texts.currentNode.data.trim() && isOwn(texts.currentNode)) direct.push(texts.currentNode)
    }
    const words = document.createRange()
    if (direct.length) words.selectNode(direct[0])
    return [...words.getClientRects()]
  }

  // Until landed.js is run, this keeps a press that does not reach the element from reaching anything else.
  const watchLanding = () => {
    this.omacrewLanding?.stop()
    const watching = new AbortController()
    const landing = this.omacrewLanding = {stop: () => watching.abort()}
    // The press takes the focus from a field. If the page then corrects that, the click waits until Omacrew has looked.
    let leaving
    for (const type of ["change", "blur"]) {
      addEventListener(type, event => {
        const field = event.composedPath()[0]
        if (field.select && field.type !== "password") leaving ??= {field, before: field.value}
      }, {capture: true, signal: watching.signal})
    }
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"]) {
      addEventListener(type, event => {
        if (!event.isTrusted) return
        const hit = root.elementFromPoint?.(event.clientX, event.clientY)
        landing.missed ??= !hit || !reaches(hit)
        if (type === "pointerup" && leaving?.field.value && leaving.field.value !== leaving.before) {
          landing.left = {before: leaving.before, after: leaving.field.value}
          landing.missed = true
        }
        if (landing.missed) {
          event.preventDefault()
          event.stopImmediatePropagation()
        }
      }, {capture: true, signal: watching.signal})
    }
    // Chromium's own menu would stay open, unseen.
    addEventListener("contextmenu", event => event.preventDefault(), {signal: watching.signal})
    setTimeout(landing.stop, 10000)
  }

  const pointsOn = element => {
    if (within) {
      const box = element.getBoundingClientRect(), style = getComputedStyle(element)
      return [{
        x: box.left + (element.clientLeft + parseFloat(style.paddingLeft) + within.x) * box.width / element.offsetWidth,
        y: box.top + (element.clientTop + parseFloat(style.paddingTop) + within.y) * box.height / element.offsetHeight,
      }]
    }
    const contents = document.createRange()
    contents.selectNodeContents(element)
    return [...ownWords(element), ...element.getClientRects(), ...contents.getClientRects()].slice(0, 20).flatMap(box => {
      const left = Math.max(box.left, 0), width = Math.min(box.right, innerWidth) - left
      const top = Math.max(box.top, 0), height = Math.min(box.bottom, innerHeight) - top
      if (width < 1 || height < 1) return []
      return [[.5, .5], [.15, .5], [.85, .5], [.5, .15], [.5, .85]].map(([x, y]) => ({x: left + x * width, y: top + y * height}))
    })
  }

  let cover
  for (const element of [this, ...labels]) {
    for (const scroll of [false, true]) {
      if (scroll) element.scrollIntoView({block: "center", inline: "center", behavior: "instant"})
      for (const at of pointsOn(element)) {
        const hit = root.elementFromPoint(at.x, at.y)
        if (hit && reaches(hit)) {
          if (guard && !scroll) watchLanding()
          return {at, viewport: {x: innerWidth, y: innerHeight}, scrolled: scroll}
        }
        if (scroll) cover ??= hit
      }
    }
  }
  if (!cover) return {problem: "it is not visible"}
  return {problem: "it is covered by", quote: `<${cover.localName}> ${cover.innerText ?? ""}`.trim()}
}
