// Chooses the options of a select element, by label or else by value. With check, it only looks that they still are.
function ({values, check}) {
  if (this.localName !== "select") return {problem: "it is not a native list; click it, and then click the option"}
  if (values.length > 1 && !this.multiple) return {problem: "it takes only one value"}
  const options = [...this.options], chosen = []
  const plain = words => words.replace(/\s+/g, " ").trim().toLowerCase()
  for (const value of values) {
    const option = options.find(o => o.label === value) ?? options.find(o => o.value === value) ??
      options.find(o => plain(o.label) === plain(value))
    if (!option) return {problem: "outline with its ref lists its options, and it has none called", quote: value}
    if (option.matches(":disabled")) return {problem: "this option is disabled:", quote: value}
    chosen.push(option)
  }
  if (check) return chosen.every(option => option.selected) ? {} : {problem: "the page has changed it to", quote: this.selectedOptions[0]?.label}
  this.focus()
  if (this.multiple) options.forEach(option => { option.selected = chosen.includes(option) })
  else chosen[0].selected = true
  this.dispatchEvent(new Event("input", {bubbles: true, composed: true}))
  this.dispatchEvent(new Event("change", {bubbles: true}))
  return {}
}
