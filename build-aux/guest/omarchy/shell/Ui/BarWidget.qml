// Stands in for the base of the widgets in Omarchy's bar.
import QtQuick

Item {
  property QtObject bar: null
  property string moduleName
}
