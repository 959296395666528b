package bots

import "errors"

// approvalFollowers are told of a change to the mode or trust of a Bot or a Thread. The list is filled while the app is
// built, and only read afterwards.
type approvalFollowers []func(threadOrBot string) error

// OnApprovals adds one, which is called once the change is stored. It is for the building of the app.
func (f *approvalFollowers) OnApprovals(follow func(threadOrBot string) error) {
	*f = append(*f, follow)
}

func (f *approvalFollowers) approvalsChanged(threadOrBot string) (err error) {
	for _, follow := range *f {
		err = errors.Join(err, follow(threadOrBot))
	}
	return err
}
