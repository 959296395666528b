import Sortable from "sortablejs"
import {page} from "./page.js"

const items = ["Write", "Review", "Test", "Ship"].map(name => `<li style="padding: 12px; cursor: grab">${name}`)
const list = page("Steps", `<ul id=widget>${items.join("")}</ul>`, () => [...list.children].map(item => item.textContent))
Sortable.create(list, {animation: 150})
