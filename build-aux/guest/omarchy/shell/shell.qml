// Stands in for Omarchy's shell, on the real Quickshell: a bar with a tray and one plugin, a menu that takes the
// keyboard, and a notification server. The target "probe" is for the tests.
import QtQuick
import Quickshell
import Quickshell.Io
import Quickshell.Services.Notifications
import Quickshell.Services.SystemTray
import Quickshell.Wayland
import qs.Ui

ShellRoot {
  id: shell

  readonly property string folder: Quickshell.env("HOME") + "/.config/omarchy/plugins/org.omacrew.status/"
  property var manifest: null
  property string lastNote

  Process {
    id: scan

    command: ["cat", shell.folder + "manifest.json"]
    stdout: StdioCollector {
      onStreamFinished: shell.manifest = text ? JSON.parse(text) : null
    }
  }

  NotificationServer {
    actionsSupported: true
    onNotification: note => { shell.lastNote = NotificationUrgency.toString(note.urgency) + ": " + note.summary }
  }

  PanelWindow {
    anchors { top: true; left: true; right: true }
    implicitHeight: 26
    color: "black"
    WlrLayershell.namespace: "omarchy-bar"

    Repeater {
      model: SystemTray.items

      Image {
        required property var modelData

        source: modelData.icon
        sourceSize: Qt.size(24, 24)
      }
    }

    Loader {
      id: plugin

      x: 100
    }
  }

  PanelWindow {
    id: menu

    visible: false
    implicitWidth: 200
    implicitHeight: 100
    WlrLayershell.namespace: "omarchy-menu"
    WlrLayershell.layer: WlrLayer.Overlay
    WlrLayershell.keyboardFocus: WlrKeyboardFocus.Exclusive
  }

  IpcHandler {
    target: "shell"

    function rescanPlugins(): void { scan.running = true }

    function listPlugins(): string { return JSON.stringify(shell.manifest ? [{ id: shell.manifest.id }] : []) }

    function setPluginEnabled(id: string, enabled: string): string {
      if (shell.manifest?.id !== id)
        return "unknown"
      plugin.source = enabled === "true" ? "file://" + shell.folder + shell.manifest.entryPoints.barWidget : ""
      return "ok"
    }
  }

  IpcHandler {
    target: "probe"

    function tooltip(): string { return plugin.item?.children.find(c => c.objectName === "button").tooltipText ?? "" }

    function note(): string { return shell.lastNote }

    function showMenu(shown: bool): void { menu.visible = shown }
  }
}
