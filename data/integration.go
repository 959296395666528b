package data

import _ "embed" // for the files below

// The sources of what “omacrewctl integrate” installs. In the menu, @MARK@ stands for the line that says whose file
// it is, and @COMMAND@ for the way to run omacrewctl. The widget also works as it is, from the manifest at the top of
// the sources.
var (
	//go:embed integration/omacrew.lua
	WalkerMenu string
	//go:embed integration/Widget.qml
	BarWidget string
	//go:embed integration/manifest.json
	BarManifest string
)
