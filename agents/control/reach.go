package control

import (
	"errors"
	"slices"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
)

func reachOf(wire client.Reach) (store.Reach, error) {
	reach := store.Reach{
		Shared:    wire.Share,
		Variables: wire.Variables,
		SSHAgent:  wire.SSHAgent,
		GitHub:    wire.GitHub,
		SignIn:    wire.SignIn,
	}
	err := errors.Join(reach.SetAccess(wire.Access), reach.SetLogins(wire.Logins))
	return reach, err
}

// editReach returns a Reach with an edit applied.
func editReach(reach store.Reach, edit client.ReachEdit) (_ store.Reach, err error) {
	if edit.Access != nil {
		err = reach.SetAccess(*edit.Access)
	}
	if edit.Logins != nil {
		err = errors.Join(err, reach.SetLogins(*edit.Logins))
	}
	for _, folder := range edit.Unshare {
		if !slices.Contains(reach.Shared, folder) {
			err = errors.Join(err, i18n.Errorf("%s is not shared with the Bot.", folder))
		}
	}
	reach.Shared = slices.DeleteFunc(slices.Concat(reach.Shared, edit.Share), func(folder string) bool {
		return slices.Contains(edit.Unshare, folder)
	})
	assign((*[]string)(&reach.Variables), edit.Variables)
	assign(&reach.SSHAgent, edit.SSHAgent)
	assign(&reach.GitHub, edit.GitHub)
	assign(&reach.SignIn, edit.SignIn)
	return reach, err
}

func wireReach(reach store.Reach) client.Reach {
	return client.Reach{
		Access:    reach.Access(),
		Logins:    reach.Logins(),
		SSHAgent:  reach.SSHAgent,
		GitHub:    reach.GitHub,
		SignIn:    reach.SignIn,
		Share:     append([]string{}, reach.Shared...),
		Variables: append([]string{}, reach.Variables...),
	}
}
