// Says how a field keeps its text, and what that is unless it is an editor. That of rich text is its markup.
function () {
  const box = this.getBoundingClientRect()
  // An editor takes the keys in a tiny field and draws its text elsewhere, or draws only the lines in view.
  const isEditor = !!this.editContext || this.localName === "textarea" && (box.width < 10 || box.height < 10) ||
    this.matches(".cm-content, .ace_text-input, .monaco-editor textarea")
  const kind = isEditor ? "editor" : this.isContentEditable ? "rich" : this.select ? "plain" : ""
  return {
    kind,
    value: kind === "plain" ? this.value : kind === "rich" ? this.innerHTML : "",
    selected: String(this.ownerDocument.getSelection()) !== "",
    secret: this.type === "password",
    connected: this.isConnected,
    focused: this.getRootNode().activeElement === this,
  }
}
