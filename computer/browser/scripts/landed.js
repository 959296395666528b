// Ends the watch that aim.js has set, and reports whether a press has missed the element.
function () {
  const landing = this.omacrewLanding
  delete this.omacrewLanding
  landing?.stop()
  return {missed: !!landing?.missed, left: landing?.left}
}
