// Reports whether a field kept the text that was typed. Rich text has its own ways with white space.
function ({text}) {
  const squeeze = words => words.replace(/\s+/g, " ").trim()
  return {same: this.select ? this.value === text.replace(/\r\n?/g, "\n") : squeeze(this.innerText) === squeeze(text)}
}
