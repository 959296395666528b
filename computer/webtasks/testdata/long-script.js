import * as monaco from "monaco-editor"
import {page} from "./page.js"

self.MonacoEnvironment = {getWorker: () => new Worker("/monaco-worker.js")}
const value = Array.from({length: 60}, (_, i) => `service${i}:\n  port: ${8000 + i}`).join("\n")
const newLines = () => editor.getValue().split("\n").filter(line => !value.split("\n").includes(line))
const editor = monaco.editor.create(page("Services", `<div id=widget style="height: 300px"></div>`, newLines),
  {language: "yaml", value})
