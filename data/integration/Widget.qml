// @MARK@
// "omacrewctl integrate remove bar" takes it away.
import QtQuick
import Quickshell
import Quickshell.Io
import qs.Ui

BarWidget {
  id: widget

  readonly property var omacrewctl: @COMMAND@
  property var report: ({ text: "", alt: "off", tooltip: "" })

  moduleName: "org.omacrew.status"
  implicitWidth: glyph.implicitWidth
  implicitHeight: glyph.implicitHeight

  // It prints a line at each change, outlives the app and never starts it.
  Process {
    command: widget.omacrewctl.concat(["status", "--bar", "--follow"])
    running: true
    stdout: SplitParser {
      onRead: line => { widget.report = JSON.parse(line) }
    }
  }

  WidgetButton {
    id: glyph

    anchors.fill: parent
    bar: widget.bar
    text: widget.report.text
    // The line is escaped for Waybar. Qt would take a bare "<" for markup, so that comes back as a look-alike.
    tooltipText: widget.report.tooltip.replace(/&(#34|#39|lt|gt|amp);/g,
      (_, name) => ({ "#34": "\"", "#39": "'", lt: "‹", gt: "›", amp: "&" })[name])
    active: widget.report.alt === "needs-you" || widget.report.alt === "paused"
    dimmed: widget.report.alt === "off"
    onPressed: mouseButton => {
      if (mouseButton === Qt.LeftButton)
        Quickshell.execDetached(widget.omacrewctl.concat(["toggle"]))
      else if (mouseButton === Qt.MiddleButton)
        Quickshell.execDetached(widget.omacrewctl.concat(["pause", "toggle"]))
    }
  }
}
