// Omacrew's widget for the bar of Omarchy 4. "omarchy plugin add" runs it from a clone of the sources, and
// "omacrewctl integrate add bar" writes a copy that names the installed program.
import QtQuick
import Quickshell
import Quickshell.Io
import qs.Ui

BarWidget {
  id: widget

  // Only a copy has this filled in.
  readonly property var installed: null
  readonly property var omacrewctl: installed
    ?? ["sh", "-c", 'PATH=$PATH:$HOME/.local/bin; exec omacrewctl "$@"', "sh"]
  readonly property string installer: decodeURIComponent(
    Qt.resolvedUrl("../../build-aux/install").toString().replace(/^file:\/\//, ""))
  // No catalogue of Omacrew's is there to translate this.
  readonly property string offer: ({
    de: "Omacrew ist nicht installiert. Klicken Sie, um es zu installieren.",
    zh: "尚未安装 Omacrew。点击即可安装。"
  })[Qt.locale().name.slice(0, 2)] ?? "Omacrew is not installed. Click to install it."
  property var report: ({ text: "", alt: "off", tooltip: "" })

  moduleName: "org.omacrew.status"
  implicitWidth: glyph.implicitWidth
  implicitHeight: glyph.implicitHeight

  // It prints a line at each change, outlives the app and never starts it.
  Process {
    id: follower

    command: widget.omacrewctl.concat(["status", "--bar", "--follow"])
    running: true
    stdout: SplitParser {
      onRead: line => { widget.report = JSON.parse(line) }
    }
    onExited: status => {
      if (status === 127 && !widget.installed)
        widget.report = { text: "\uf019", alt: "missing", tooltip: widget.offer }
    }
  }

  // This notices an installation.
  Timer {
    interval: 5000
    repeat: true
    running: !follower.running
    onTriggered: follower.running = true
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
    dimmed: widget.report.alt === "off" || widget.report.alt === "missing"
    onPressed: mouseButton => {
      if (widget.report.alt === "missing")
        // Omarchy gives this to a shell, and keeps the terminal open afterwards.
        Quickshell.execDetached(["omarchy-launch-floating-terminal-with-presentation",
          "'" + widget.installer.replace(/'/g, "'\\''") + "' --ask"])
      else if (mouseButton === Qt.LeftButton)
        Quickshell.execDetached(widget.omacrewctl.concat(["toggle"]))
      else if (mouseButton === Qt.MiddleButton)
        Quickshell.execDetached(widget.omacrewctl.concat(["pause", "toggle"]))
    }
  }
}
