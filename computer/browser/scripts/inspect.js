// Says what kind of thing a reference stands for.
function () {
  const control = this.localName === "label" && this.control || this
  return {
    connected: this.isConnected,
    disabled: control.matches(":disabled") || !!control.closest('[aria-disabled="true"]'),
    list: this.localName === "select",
    fileInput: control.localName === "input" && control.type === "file" && control === this,
    multiple: !!control.multiple,
    checked: control.matches('input[type="checkbox"], input[type="radio"]') ? control.checked
      : {true: true, false: false}[control.ariaChecked] ?? null,
    radio: control.matches('input[type="radio"], [role$="radio"]'),
  }
}
