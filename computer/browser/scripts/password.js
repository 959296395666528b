// Fills a field for a password in one step, so that the page cannot move the focus in between. Then it keeps that password
// from being drawn, even if the page is told to show it.
function ({origin, value}) {
  if (self.origin !== origin) return {problem: "the page has moved on"}
  if (this.localName !== "input" || this.type !== "password") return {problem: "it is no field for a password"}
  this.focus()
  if (this.getRootNode().activeElement !== this) return {problem: "it does not take the focus"}
  this.select()

  const root = this.getRootNode()
  const holders = () => [...root.querySelectorAll("input, textarea")].filter(field => field.value.includes(value))
  const conceal = changes => {
    const drawn = changes.flatMap(change => [change.target, ...change.addedNodes])
      .filter(node => node.nodeType === Node.TEXT_NODE ? node.data.includes(value) : node.textContent?.trim() === value)
    for (const element of [...holders(), ...drawn.map(node => node.style ? node : node.parentElement)]) {
      if (element?.localName === "input" && element.type !== "password") element.type = "password"
      else element?.style.setProperty("-webkit-text-security", "disc", "important")
    }
  }
  new MutationObserver(conceal).observe(root, {subtree: true, childList: true, characterData: true, attributeFilter: ["type"]})
  // With a character more or less, nothing would know it for the password.
  const keepWhole = event => event.composedPath()[0].value?.includes?.(value) && event.preventDefault()
  root.addEventListener("beforeinput", keepWhole, true)
  // See clear.js.
  ;(globalThis.omacrewPasswordFields ??= []).push(holders)

  document.execCommand("insertText", false, value)
  if (!this.isConnected || this.value === value) return {}
  this.value = ""
  return {problem: "it has not taken the whole password"}
}
