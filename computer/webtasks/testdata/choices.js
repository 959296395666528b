import Choices from "choices.js"
import "choices.js/public/assets/styles/choices.css"
import {page} from "./page.js"
import {regions} from "./regions.js"

const list = page("Shipping", `<label for=widget>Ships to</label><select id=widget multiple></select><div style="height: 320px"></div>`,
  () => [...list.selectedOptions].map(option => option.value).sort())
list.append(...regions.map(name => new Option(name)))
new Choices(list, {removeItemButton: true})
