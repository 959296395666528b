// Empties the fields that hold a password which password.js has filled in, and reports whether there were any.
(() => {
  const fields = (globalThis.omacrewPasswordFields ?? []).flatMap(holders => holders())
  globalThis.omacrewPasswordFields = []
  for (const field of fields) {
    field.value = ""
    field.dispatchEvent(new Event("input", {bubbles: true, composed: true}))
  }
  return fields.length > 0
})()
