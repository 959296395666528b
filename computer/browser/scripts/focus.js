// Gives an element the keys. In a field that lacked them, they go to the end of its text.
function () {
  const focused = () => this.getRootNode().activeElement
  const has = () => focused() === this || this.contains(focused()) || focused()?.isContentEditable && focused().contains(this)
  if (has()) return {}
  this.focus()
  if (!has()) return {problem: "it does not take the focus; click it, and then give no ref or name"}
  if (this.isContentEditable || this.select) getSelection().modify("move", "forward", "documentboundary")
  return {}
}
