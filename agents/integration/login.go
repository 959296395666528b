package integration

import (
	"context"
	"strings"

	"omacrew/data"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// login is an XDG autostart entry.
type login struct{ desktop }

func (l login) path() string { return l.inConfig("autostart/" + data.AppID + ".desktop") }

func (l login) state() State {
	content, ours := l.read(l.path())
	return State{
		Name: Login, Summary: i18n.T("Run in the background, so that Schedules keep their times"), Path: l.path(), Available: true,
		On: ours && !strings.Contains(content, "\nHidden=true"), // which is how other programs switch it off
	}
}

func (l login) add(context.Context) (string, error) {
	entry := l.desktopEntry("Name=Omacrew", "Icon="+data.AppID, "Exec="+execValue(l.command(l.App, "--background")))
	if err := l.put(l.path(), entry); err != nil {
		return "", err
	}
	_, err := l.endOffer()
	return "", err
}

func (l login) remove(context.Context) (string, error) { return "", l.drop(l.path()) }

// endOffer reports whether the offer was still open.
func (l login) endOffer() (open bool, err error) {
	_, err = l.Crew.EditSettings(func(settings *store.Settings) { open, settings.OfferedLogin = !settings.OfferedLogin, true })
	return open, err
}

// LoginOfferDue reports whether to offer a start at login: there is a Schedule, and the person has not yet been asked.
func (s *Service) LoginOfferDue() (bool, error) {
	settings, err := s.config.Crew.Settings()
	if err != nil || settings.OfferedLogin || (login{s.desktop()}).state().On {
		return false, err
	}
	schedules, err := s.config.Crew.Schedules("")
	return len(schedules) > 0, err
}

// TakeLoginOffer is [Service.LoginOfferDue] for a caller that makes the offer or turns it down. It is true only once.
func (s *Service) TakeLoginOffer() (bool, error) {
	if due, err := s.LoginOfferDue(); !due {
		return false, err
	}
	return login{s.desktop()}.endOffer()
}
