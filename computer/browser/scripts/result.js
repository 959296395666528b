// Words the result of a Bot's script, which is this, and bounds it before it leaves the page.
async function (element) {
  "use strict"
  const most = 5000
  const value = await (typeof this === "function" ? this(element) : this)
  if (typeof value === "string") return value.slice(0, most)
  const seen = new Set()
  const text = JSON.stringify(value, (_, part) => {
    if (typeof part === "bigint" || typeof part === "function" || part instanceof Error) return String(part)
    if (typeof part !== "object" || part === null) return part
    if (part instanceof Element) return part.outerHTML.slice(0, 300)
    if (seen.has(part) || seen.size > most) return "…"
    seen.add(part)
    return Symbol.iterator in part && !Array.isArray(part) ? [...part] : part
  })
  return String(text).slice(0, most)
}
