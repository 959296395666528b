import {AllCommunityModule, ModuleRegistry, createGrid} from "ag-grid-community"
import {page} from "./page.js"

ModuleRegistry.registerModules([AllCommunityModule])
const rows = Array.from({length: 2000}, (_, i) => ({part: `Part ${i + 1}`, price: 100 + i * 7919 % 2003, stock: 10 + i % 37}))
const edited = []
createGrid(page("Parts", `<div id=widget style="height: 420px"></div>`, () => edited), {
  rowData: rows,
  columnDefs: [{field: "part"}, {field: "price"}, {field: "stock", editable: true}],
  stopEditingWhenCellsLoseFocus: true,
  onCellValueChanged: ({data}) => edited.push(`${data.part}: ${data.stock}`),
})
