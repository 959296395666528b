package main

import "omacrew/agents/control/client"

// connect connects to the app, starting it if need be.
func connect() (*client.Conn, error) {
	paths, err := client.Locate()
	if err != nil {
		return nil, err
	}
	return client.DialOrStart(paths)
}

func call[P, R any](verb client.Verb[P, R], params P) (result R, err error) {
	conn, err := connect()
	if err != nil {
		return result, err
	}
	defer conn.Close()
	return verb.Call(conn, params)
}

// callAt calls the app at that socket, and never starts one.
func callAt[P, R any](socket string, verb client.Verb[P, R], params P) (result R, err error) {
	conn, err := client.Dial(socket)
	if err != nil {
		return result, err
	}
	defer conn.Close()
	return verb.Call(conn, params)
}

// perform calls a verb and shows its result. Plain may be nil for a verb that says nothing when it works.
func perform[P, R any](c *cli, verb client.Verb[P, R], params P, plain func(R)) error {
	result, err := call(verb, params)
	return show(c, result, err, plain)
}
