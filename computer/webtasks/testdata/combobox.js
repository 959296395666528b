import {createElement} from "react"
import {createRoot} from "react-dom/client"
import Select from "react-select"
import {page} from "./page.js"
import {regions} from "./regions.js"

let chosen
createRoot(page("Profile", `<label for=country>Country</label><div id=widget></div>`, () => chosen)).render(
  createElement(Select, {
    inputId: "country",
    options: regions.map(name => ({value: name, label: name})),
    onChange: option => { chosen = option.value },
  }))
