// Gives an element the keys.
function () {
  this.focus()
  return this.getRootNode().activeElement === this ? {} : {problem: "it does not take the focus"}
}
