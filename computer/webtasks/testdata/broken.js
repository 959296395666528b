import {page} from "./page.js"

page("Cart", `<button id=widget>Check out</button>`, () => null).onclick = async () => {
  const reply = await fetch("/missing")
  await reply.text()
  if (!reply.ok)
    throw new Error("the tax table is missing")
}
