package avatar

// rgb is a colour written as 0xrrggbb.
type rgb uint32

// hue runs from its palest shade to its deepest, after GNOME's palette.
type hue struct{ glow, light, base, dark, deep rgb }

const (
	ink   rgb = 0x241f31
	white rgb = 0xffffff
)

var (
	blue   = hue{0xc4e0ff, 0x99c1f1, 0x62a0ea, 0x2f7bdc, 0x1a5fb4}
	teal   = hue{0xb5f5f0, 0x86e3dc, 0x45c8c4, 0x1c9aa3, 0x127482}
	green  = hue{0xbdf7c9, 0x8ff0a4, 0x57e389, 0x26a269, 0x1a7f53}
	lime   = hue{0xe9fab0, 0xd3ef7c, 0xb2dc46, 0x7fae24, 0x5c8a18}
	yellow = hue{0xfdf7a8, 0xf9ec66, 0xf6d32d, 0xe5a50a, 0xc88800}
	orange = hue{0xffe0b5, 0xffbe6f, 0xffa348, 0xf07010, 0xc64600}
	red    = hue{0xffd2cc, 0xff958a, 0xf66b5c, 0xd9303a, 0xa51d2d}
	pink   = hue{0xffdcee, 0xffb3d9, 0xf78ac0, 0xd9509a, 0xa93278}
	purple = hue{0xf0d6fa, 0xdcaaf0, 0xc080e0, 0x9141ac, 0x613583}
	indigo = hue{0xdcdcff, 0xb9b8fb, 0x9592f2, 0x625bd6, 0x433b9e}
	slate  = hue{0xe2ecf5, 0xb7c6d6, 0x93a6bb, 0x5f7389, 0x435366}
	silver = hue{0xffffff, 0xffffff, 0xe9e8ee, 0xb4b2c0, 0x8b8898}
)

// scheme is the colours of one picture.
type scheme struct {
	skyTop, skyBottom rgb
	shell, trim       hue
}

// pairings lists the shells that stand out from each backdrop.
var pairings = []struct {
	top, bottom rgb
	shells      []hue
}{
	{blue.dark, blue.deep, []hue{silver, yellow, orange, green, pink}},
	{teal.dark, teal.deep, []hue{silver, yellow, orange, pink, lime}},
	{green.dark, green.deep, []hue{silver, yellow, lime, pink}},
	{orange.dark, orange.deep, []hue{silver, yellow, teal}},
	{red.dark, red.deep, []hue{silver, yellow, blue, teal}},
	{pink.dark, pink.deep, []hue{silver, yellow, teal, lime}},
	{purple.dark, purple.deep, []hue{silver, yellow, green, orange, teal}},
	{indigo.dark, indigo.deep, []hue{silver, lime, pink, orange, teal}},
	{slate.dark, slate.deep, []hue{yellow, green, orange, red, blue}},
	{blue.glow, blue.light, []hue{red, orange, purple, yellow}},
	{teal.glow, teal.light, []hue{red, indigo, pink, orange}},
	{lime.glow, lime.light, []hue{blue, purple, teal, red}},
	{yellow.light, yellow.base, []hue{blue, red, purple, teal, slate}},
	{orange.glow, orange.light, []hue{blue, teal, indigo, slate}},
	{pink.glow, pink.light, []hue{blue, teal, indigo, green}},
	{indigo.glow, indigo.light, []hue{yellow, orange, green, red}},
}

func pickScheme(d *dice) scheme {
	pairing := pick(d, pairings)
	s := scheme{skyTop: pairing.top, skyBottom: pairing.bottom, shell: pick(d, pairing.shells)}
	s.trim = s.shell
	if trim := pick(d, pairing.shells); s.shell == silver {
		s.trim = trim
	}
	return s
}
