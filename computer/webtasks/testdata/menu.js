import {page} from "./page.js"

let format
page("Report", `<style>li ul { display: none } li:hover > ul { display: block } li { width: 200px }</style>
  <ul id=widget role=menubar><li role=none><span role=menuitem aria-haspopup=true>Export</span><ul role=menu>
    ${["PDF", "CSV", "HTML"].map(name => `<li role=menuitem>${name}`).join("")}
  </ul></ul>`, () => format).onclick = event => { format = event.target.textContent.trim() }
