// Runs in our own world before a page's scripts.
() => {
  // Another Bot's input takes the keyboard from this window. The page must not hear of that, or it would close its menus.
  // A field that loses the focus within the page is no longer the active one by then, and a frame that gains it is.
  const keepFocus = event => {
    const active = document.activeElement
    const leavesWindow = event.target === window ? active?.localName !== "iframe" : event.target === active
    if (event.isTrusted && leavesWindow && window === top) event.stopImmediatePropagation()
  }
  for (const type of ["blur", "focusout"]) addEventListener(type, keepFocus, true)

  for (const type of ["beforeprint", "afterprint"]) {
    addEventListener(type, event => event.isTrusted && globalThis.omacrewReport?.(type), true)
  }
}
