// Focuses a field, and selects the content of a plain one for typing to replace. A field that takes no typing is set outright.
function ({text}) {
  const formats = {
    date: "2031-12-24", time: "18:30", "datetime-local": "2031-12-24T18:30", month: "2031-12", week: "2031-W52",
    color: "#ff8800", range: "a number on its scale",
  }
  const typed = ["text", "search", "email", "url", "tel", "password", "number"]
  const input = this.localName === "input"
  if (this.localName === "select") return {problem: "it is a list; use select"}
  if (this.readOnly || this.ariaReadOnly === "true") return {problem: "it is read-only"}
  if (input ? !typed.includes(this.type) && !formats[this.type] : this.localName !== "textarea" && !this.isContentEditable && !this.editContext) {
    return {problem: "it is not a text field"}
  }
  if (input && /[\r\n]/.test(text)) return {problem: "it takes only one line"}
  if (input && text && (formats[this.type] || this.type === "number")) {
    const trial = this.cloneNode()
    trial.value = text
    if (["color", "range"].includes(this.type) ? trial.value !== text.toLowerCase() : !trial.value) {
      return {problem: `it takes a value such as ${formats[this.type] ?? "12.5"}`}
    }
  }

  const earlier = this.getRootNode().activeElement
  const valueOfEarlier = () => earlier !== this && earlier?.select && earlier.type !== "password" ? earlier.value : ""
  const left = {before: valueOfEarlier()}
  this.focus()
  left.after = valueOfEarlier()
  if (input && formats[this.type]) {
    this.value = text
    this.dispatchEvent(new Event("input", {bubbles: true, composed: true}))
    this.dispatchEvent(new Event("change", {bubbles: true}))
    return {set: true, left}
  }
  // Typing goes wherever the focus is.
  const focused = this.getRootNode().activeElement
  if (focused !== this && !(focused?.isContentEditable && focused.contains(this))) {
    return {problem: "it does not take the focus; it may be hidden, or behind a dialog"}
  }
  this.select?.()
  return {left}
}
