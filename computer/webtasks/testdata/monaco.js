import * as monaco from "monaco-editor"
import {page} from "./page.js"

self.MonacoEnvironment = {getWorker: () => new Worker("/monaco-worker.js")}
const editor = monaco.editor.create(
  page("Script", `<div id=widget style="height: 300px"></div>`, () => editor.getValue()),
  {language: "python", value: "def total(prices):\n    if prices:\n        return max(prices)\n    return 0\n"})
