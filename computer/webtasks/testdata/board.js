import Sortable from "sortablejs"
import {page} from "./page.js"

const column = (title, ...cards) => `<section style="float: left; width: 250px"><h2>${title}</h2>
  <ul style="min-height: 40px">${cards.map(card => `<li style="padding: 12px">${card}`).join("")}</ul></section>`
const markup = column("Todo", "Write", "Fix") + column("Doing", "Review") + column("Finished") + `<br clear=all>`
page("Board", markup, () => lists.map(list => list.innerText))
const lists = [...document.querySelectorAll("ul")]
for (const list of lists) Sortable.create(list, {group: "cards", animation: 150})
