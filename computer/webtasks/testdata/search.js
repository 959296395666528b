import {page} from "./page.js"
import {regions} from "./regions.js"

let chosen, timer
const field = page("Trip", `<input id=widget aria-label=Destination><div id=found role=listbox></div>`, () => chosen)
const found = document.getElementById("found")
field.onkeyup = () => {
  clearTimeout(timer)
  timer = setTimeout(async () => {
    await (await fetch("/slow")).text()
    found.innerHTML = regions.filter(name => name.startsWith(field.value)).map(name => `<div role=option>${name}</div>`).join("")
  }, 300)
}
found.onclick = event => { chosen = field.value = event.target.textContent }
