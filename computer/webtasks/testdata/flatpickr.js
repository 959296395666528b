import flatpickr from "flatpickr"
import "flatpickr/dist/flatpickr.css"
import {page} from "./page.js"

const field = page("Booking", `<label>Arrival <input id=widget></label>`, () => field.value)
flatpickr(field, {defaultDate: "2031-03-10"})
