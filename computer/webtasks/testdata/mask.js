import Inputmask from "inputmask"
import {page} from "./page.js"

const field = page("Contact", `<label>Phone <input id=widget></label>`, () => field.value)
new Inputmask("(999) 999-9999").mask(field)
