package desktop

import (
	"context"
	"math"
	"os"
	"strconv"
	"strings"

	"omacrew/computer/host/session"
	"omacrew/computer/host/verb"
	"omacrew/resources/i18n"
)

func (d Desktop) getNetworkStatus() verb.Tool {
	type reply struct {
		Kind      *string `json:"kind"`
		Interface *string `json:"interface"`
		Detail    *string `json:"detail"`
		Raw       string  `json:"raw"`
	}
	return reader(d, "get_network_status", i18n.T("See the network connection"),
		"Get how the person's own desktop is connected: wifi, ethernet or disconnected.",
		func(ctx context.Context, s session.Session) (reply, error) {
			raw, err := d.networkStatus(ctx, s)
			fields := append(strings.FieldsFunc(raw, func(r rune) bool { return r == '\t' }), "", "", "")
			return reply{nonEmpty(fields[0]), nonEmpty(fields[1]), nonEmpty(fields[2]), raw}, err
		})
}

// networkStatus is in Omarchy 4's form, with tabs between the fields.
func (d Desktop) networkStatus(ctx context.Context, s session.Session) (string, error) {
	if generationOf(s) == omarchy4 {
		return s.Output(ctx, "omarchy-network-status")
	}
	device := d.defaultRoute()
	if device == "" {
		return "disconnected", nil
	}
	_, err := os.Stat(d.system("sys/class/net", device, "wireless"))
	return either(err == nil, "wifi", "ethernet") + "\t" + device, nil
}

// routeTables give the columns of the kernel's tables, and the base of the metric. A default route has a mask, or a
// prefix length, of zero.
var routeTables = []struct {
	path                       string
	device, mask, metric, base int
}{
	{"proc/net/route", 0, 7, 6, 10},
	{"proc/net/ipv6_route", 9, 1, 5, 16},
}

// defaultRoute is the device of the preferred one, or "".
func (d Desktop) defaultRoute() (device string) {
	for _, table := range routeTables {
		content, _ := os.ReadFile(d.system(table.path))
		best := uint64(math.MaxUint64)
		for route := range strings.Lines(string(content)) {
			columns := strings.Fields(route)
			if len(columns) < 10 || strings.Trim(columns[table.mask], "0") != "" || columns[table.device] == "lo" {
				continue
			}
			if metric, err := strconv.ParseUint(columns[table.metric], table.base, 32); err == nil && metric < best {
				device, best = columns[table.device], metric
			}
		}
		if device != "" {
			break
		}
	}
	return device
}
