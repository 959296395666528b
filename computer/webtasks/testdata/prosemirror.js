import {exampleSetup} from "prosemirror-example-setup"
import {DOMParser} from "prosemirror-model"
import {schema} from "prosemirror-schema-basic"
import {EditorState} from "prosemirror-state"
import {EditorView} from "prosemirror-view"
import "prosemirror-menu/style/menu.css"
import "prosemirror-view/style/prosemirror.css"
import {page} from "./page.js"

const place = page("Minutes", `<div id=widget><p>We met on Monday.</p><p>Nothing was decided.</p></div>`,
  () => editor.state.doc.toString())
const doc = DOMParser.fromSchema(schema).parse(place)
place.replaceChildren()
const editor = new EditorView(place, {state: EditorState.create({doc, plugins: exampleSetup({schema})})})
