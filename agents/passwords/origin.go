package passwords

import (
	"net"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"omacrew/resources/i18n"
)

var usualPorts = map[string]int{"http": 80, "https": 443}

// hostNames spells them as Chromium does, which allows an underscore.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false))

// originOf turns a site as the person has typed or pasted it into the origin that its pages have. A site with no
// scheme is taken to have https.
func originOf(site string) (string, error) {
	typed := strings.TrimSpace(site)
	refusal := i18n.Errorf("“%s” is not the address of a site. Give one such as https://example.org.", typed)
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	address, err := url.Parse(typed)
	if err != nil || usualPorts[address.Scheme] == 0 || address.Hostname() == "" {
		return "", refusal
	}
	// A user here is either a mail address in the wrong field, or hides the real host.
	if address.User != nil {
		return "", i18n.Errorf("The address of a site cannot have an “@”.")
	}
	host, err := hostNames.ToASCII(address.Hostname())
	if err != nil || strings.ContainsAny(host, "*,") {
		return "", refusal
	}
	if ip := net.ParseIP(host); ip != nil && strings.Contains(host, ":") {
		host = "[" + ip.String() + "]"
	}
	if address.Port() != "" {
		port, err := strconv.ParseUint(address.Port(), 10, 16)
		if err != nil {
			return "", refusal
		}
		if int(port) != usualPorts[address.Scheme] {
			host += ":" + strconv.FormatUint(port, 10)
		}
	}
	return address.Scheme + "://" + host, nil
}
