// Selects the one place in an element that has a text.
function ({text}) {
  const placeIn = whole => {
    const plain = whole.replaceAll("\u00a0", " "), count = plain.split(text).length - 1
    if (count === 0) return {problem: "it does not have the text", quote: text}
    if (count > 1) return {problem: `it has ${count} places with the text`, quote: text}
    return {start: plain.indexOf(text), end: plain.indexOf(text) + text.length}
  }
  if (this.setSelectionRange) {
    if (this.type === "password") return {problem: "it is a password"}
    const place = placeIn(this.value)
    if (place.problem) return place
    this.focus()
    this.setSelectionRange(place.start, place.end)
    return {}
  }

  const runs = []
  for (const texts = document.createTreeWalker(this, NodeFilter.SHOW_TEXT); texts.nextNode();) {
    if (texts.currentNode.parentElement.checkVisibility()) runs.push(texts.currentNode)
  }
  const place = placeIn(runs.map(run => run.data).join(""))
  if (place.problem) return place
  const position = (offset, isEnd) => {
    for (const run of runs) {
      if (offset < run.length || isEnd && offset === run.length) return [run, offset]
      offset -= run.length
    }
  }
  const start = position(place.start, false), end = position(place.end, true)
  start[0].parentElement.closest("[contenteditable]")?.focus()
  start[0].parentElement.scrollIntoView({block: "nearest", behavior: "instant"})
  getSelection().setBaseAndExtent(...start, ...end)
  return {}
}
