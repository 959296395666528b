package client

// OpenerName is a link to omacrewctl, in a folder beside the socket, that calls [OpenOnScreen]. Agents have it as
// their BROWSER and first on their PATH, since the real one would reach the person's own browser.
const OpenerName = "xdg-open"

// OpenOnScreen shows a page on the Screen of the Bot that the calling process works for.
const OpenOnScreen Verb[Page, None] = "screen.open"

// LinkFolder is the name of that folder. Any other link in it stands for the program of the same name, which
// omacrewctl then runs with the result of [EnterScreen].
const LinkFolder = "shell-links"

// Launchers start other programs, and have links although no desktop entry names them.
var Launchers = []string{"gio", "gtk-launch", "gtk4-launch", "gapplication", "uwsm", "uwsm-app"}

// EnterScreen gives the variables that put a program on the Screen of the Bot that the calling process works for.
const EnterScreen Verb[None, []string] = "screen.enter"

// HyprctlName is a link that runs the real program with the result of [FindHyprland]. Omarchy's own Skill has an Agent
// check its changes to the desktop's configuration with that.
const HyprctlName = "hyprctl"

// FindHyprland gives the signature of the person's Hyprland to a Bot that may work it, and tells any other why not.
const FindHyprland Verb[None, string] = "host.hyprland"
