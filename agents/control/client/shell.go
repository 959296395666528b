package client

// OpenerName is a link to omacrewctl, in a folder beside the socket, that calls [OpenOnScreen]. Agents have it as
// their BROWSER and first on their PATH, since the real one would reach the person's own browser.
const OpenerName = "xdg-open"

// OpenOnScreen shows a page on the Screen of the Bot that the calling process works for.
const OpenOnScreen Verb[Page, None] = "screen.open"
