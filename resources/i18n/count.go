package i18n

// Count shortens a large number.
func Count(n int64) string {
	switch {
	case n >= 1_000_000:
		return Sprintf("%.1fM", float64(n)/1e6)
	case n >= 10_000:
		return Sprintf("%dk", n/1000)
	case n >= 1000:
		return Sprintf("%.1fk", float64(n)/1e3)
	}
	return Sprintf("%d", n)
}
