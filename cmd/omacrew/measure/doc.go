// Package measure has the figures of the whole built app, and its soak. It links no GTK, so that it takes no share of
// the libraries whose memory it reads.
package measure
