// Command empty does nothing, which is as quickly as a Go program can start.
package main

func main() {}
