// What all the pages share: a heading, a place for the widget, and a button that sends its state to the site.
export function page(title, markup, state) {
  document.title = title
  document.body.style.font = "15px sans-serif"
  document.body.innerHTML = `<h1>${title}</h1>${markup}<p><button id=save>Save</button> <span id=saved role=status></span>`
  document.getElementById("save").onclick = async () => {
    const reply = await fetch("/report", {method: "POST", body: JSON.stringify(state())})
    document.getElementById("saved").textContent = await reply.text()
  }
  return document.getElementById("widget")
}
