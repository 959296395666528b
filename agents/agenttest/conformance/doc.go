// Package conformance has one suite that every Agent passes, through the built app and on the scripted model.
package conformance
