import {EditorView, basicSetup} from "codemirror"
import {page} from "./page.js"

const editor = new EditorView({
  parent: page("Config", `<div id=widget></div>`, () => editor.state.doc.toString()),
  extensions: [basicSetup, EditorView.contentAttributes.of({"aria-label": "Settings"})],
  doc: `{\n  "port": 80,\n  "hosts": ["a", "b"]\n}`,
})
