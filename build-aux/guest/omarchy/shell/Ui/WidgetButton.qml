// Stands in for a button in Omarchy's bar.
import QtQuick

Item {
  property var bar: null
  property string text
  property string tooltipText
  property bool active
  property bool dimmed

  signal pressed(int button)

  objectName: "button"
  implicitWidth: 40
  implicitHeight: 26

  MouseArea {
    anchors.fill: parent
    acceptedButtons: Qt.AllButtons
    onClicked: mouse => parent.pressed(mouse.button)
  }
}
