import Quill from "quill"
import "quill/dist/quill.snow.css"
import {page} from "./page.js"

const place = page("Notice", `<div id=widget><p>Closed today.</p><p>Sorry.</p></div>`, () => quill.root.innerHTML)
const quill = new Quill(place, {theme: "snow"})
