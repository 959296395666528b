// Before a drag, this notes where the element is. Afterward, given the destination, it objects if the element has moved
// to a place that has nothing to do with that.
function ({destination, begin}) {
  if (destination) {
    globalThis.omacrewDestination = this
    return {}
  }
  if (begin) {
    this.omacrewPlace = {parent: this.parentElement, previous: this.previousElementSibling}
    return {}
  }
  const to = globalThis.omacrewDestination, {parent, previous} = this.omacrewPlace
  globalThis.omacrewDestination = undefined
  const moved = this.parentElement !== parent || this.previousElementSibling !== previous
  if (!moved || !this.isConnected || !to?.isConnected || this.getRootNode() !== to.getRootNode()) return {}
  // The destination may be a list, an item or some words in one, or the title above it.
  const around = to.parentElement === document.body ? to : to.parentElement
  const isBeside = [this.previousElementSibling, this.nextElementSibling].some(item => item?.contains(to))
  const isAmongItems = this.parentElement !== to && this.parentElement.contains(to)
  if (isAmongItems ? isBeside : around.contains(this)) return {}
  return {problem: "it has landed elsewhere, among", quote: this.parentElement.innerText}
}
