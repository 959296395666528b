// Sends the focused element the event of a copy, a cut or a paste, with a clipboard of its own, and returns what is on that.
(use, data) => {
  let target = document.activeElement ?? document.body
  while (target.shadowRoot?.activeElement) target = target.shadowRoot.activeElement
  if (use !== "paste" && target.type === "password") return {data: {}}
  const clipboardData = new DataTransfer()
  for (const [type, content] of Object.entries(data ?? {})) clipboardData.setData(type, content)
  const event = new ClipboardEvent(use, {clipboardData, bubbles: true, cancelable: true, composed: true})
  const handled = !target.dispatchEvent(event)
  if (!handled && use !== "paste") clipboardData.setData("text/plain", String(getSelection()))
  return {handled, data: Object.fromEntries(clipboardData.types.map(type => [type, clipboardData.getData(type)]))}
}
