package fork

import (
	"errors"
	"strings"

	"omacrew/agents"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// filesNote names no file, since the model is to know nothing of the other course.
const filesNote = "Files in your folders may have changed since the point from which you go on. " +
	"Read a file again before you rely on it."

// arrival tells the new Thread where it comes from, and how its model knows that.
func arrival(kind Kind, past past) store.Notice {
	origin := map[Kind]string{
		Plain: i18n.T("Forked here from an earlier course."),
		Retry: i18n.T("Retried here, from an earlier course."),
		Edit:  i18n.T("Edited here, from an earlier course."),
	}[kind]
	var how string
	switch {
	case len(past.forkers) > 0:
		how = i18n.Sprintf("These go on from their Agent’s own fork: %s.", store.Names(past.forkers))
		if len(past.recapped) > 0 {
			how += " " + i18n.Sprintf("These get a recap: %s.", store.Names(past.recapped))
		}
	case len(past.recapped) > 0:
		how = i18n.Sprintf("These get a recap: %s.", store.Names(past.recapped))
	case past.failure != nil:
		how = i18n.T("The Agent’s own fork did not work, so the Bot goes on from a recap.")
	case past.method == Recap:
		how = i18n.T("The Bot goes on from a recap.")
	case past.method == Native:
		how = i18n.Sprintf("%s has forked its own Native Session.", past.agent)
	case past.method == Partly:
		how = i18n.Sprintf(
			"%s has forked its own Native Session a little earlier, and gets a recap of the rest.",
			past.agent,
		)
	default:
		how = i18n.T("The Bot starts afresh.")
	}
	return store.Notice{Text: origin + " " + how, Details: detailsOf(past.failure)}
}

func detailsOf(err error) string {
	if err == nil {
		return ""
	}
	if failure, isFailure := errors.AsType[*agents.Failure](err); isFailure {
		return strings.TrimSpace(failure.Summary + "\n" + failure.Details)
	}
	return err.Error()
}

// departure tells the earlier course of the new one.
func departure(kind Kind) store.Notice {
	return store.Notice{Text: map[Kind]string{
		Plain: i18n.T("This Thread was forked into a new one."),
		Retry: i18n.T("A Message was retried in a new Thread."),
		Edit:  i18n.T("A Message was edited in a new Thread."),
	}[kind]}
}
