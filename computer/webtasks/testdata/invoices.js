import {page} from "./page.js"

const rows = Array.from({length: 60}, (_, i) =>
  `<tr><td>INV-${1001 + i}<td>${120 + i * 37} EUR<td><button>Edit</button> <button>Delete</button>`)
const deleted = []
page("Invoices", `<table id=widget><tr><th>Number<th>Sum<th>Actions${rows.join("")}</table>`, () => deleted).onclick = event => {
  const row = event.target.closest("tr"), number = row.cells[0].textContent
  if (event.target.textContent == "Delete" && confirm(`Delete ${number}?`)) {
    deleted.push(number)
    row.remove()
  }
}
