// Scrolls an element into view and finds a point in its frame's viewport at which a click reaches it. Given a
// point within a frame that the element holds, it maps that point instead.
function ({within}) {
  const labels = [...this.labels ?? []]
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
  const reaches = hit => holds(this, hit) || labelled(hit) || dresses(hit)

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
    return [...element.getClientRects(), ...contents.getClientRects()].slice(0, 20).flatMap(box => {
      const left = Math.max(box.left, 0), width = Math.min(box.right, innerWidth) - left
      const top = Math.max(box.top, 0), height = Math.min(box.bottom, innerHeight) - top
      if (width < 2 || height < 2) return []
      return [[.5, .5], [.15, .5], [.85, .5], [.5, .15], [.5, .85]].map(([x, y]) => ({x: left + x * width, y: top + y * height}))
    })
  }

  let cover
  for (const element of [this, ...labels]) {
    for (const scroll of [false, true]) {
      if (scroll) element.scrollIntoView({block: "center", inline: "center", behavior: "instant"})
      for (const at of pointsOn(element)) {
        const hit = root.elementFromPoint(at.x, at.y)
        if (hit && reaches(hit)) return {at, viewport: {x: innerWidth, y: innerHeight}, scrolled: scroll}
        if (scroll) cover ??= hit
      }
    }
  }
  if (!cover) return {problem: "it is not visible"}
  return {problem: "it is covered by", quote: `<${cover.localName}> ${cover.innerText ?? ""}`.trim()}
}
