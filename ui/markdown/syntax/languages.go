package syntax

import (
	"strings"
	"sync"
)

const (
	constants = "true false null nil none True False None NULL nullptr undefined"

	cKeywords = `auto bool break case char const continue default do double else enum extern float for goto if inline
		int long register return short signed sizeof static struct switch typedef union unsigned void volatile while `
	classKeywords = `abstract break case catch class const continue default do else enum extends final finally for if
		implements import interface new override package private protected public return static super switch this throw
		try var void while `
	primitiveKeywords = "boolean bool byte char double float int long short "
)

var languages = sync.OnceValue(func() map[string]*language {
	byName := map[string]*language{}
	for _, l := range definitions() {
		l.words = map[string]Class{}
		for word := range strings.FieldsSeq(constants) {
			l.words[word] = Constant
		}
		for word := range strings.FieldsSeq(l.keywords) {
			l.words[word] = Keyword
		}
		for name := range strings.FieldsSeq(l.names) {
			byName[name] = &l
		}
	}
	return byName
})

func comment(opener, closer string) span {
	return span{open: opener, close: closer, class: Comment, multiline: true}
}

func quoted(quote string) span { return span{open: quote, close: quote, class: String, escapes: true} }

func longString(quote string) span {
	return span{open: quote, close: quote, class: String, escapes: true, multiline: true}
}

func rawString(opener, closer string) span {
	return span{open: opener, close: closer, class: String, multiline: true}
}

func definitions() []language {
	var (
		slashes, hash, dashes = []string{"//"}, []string{"#"}, []string{"--"}

		starComment    = comment("/*", "*/")
		double, single = quoted(`"`), quoted("'")
		literal        = span{open: "'", close: "'", class: String}
		character      = span{open: "'", close: "'", class: String, escapes: true, oneCharacter: true}
		triple         = longString(`"""`)
		likeC          = []span{starComment, triple, double, character}
	)
	return []language{
		{names: "diff patch udiff", wholeLine: diffClass},
		{
			names:        "go golang",
			lineComments: slashes,
			spans:        []span{starComment, double, character, rawString("`", "`")},
			keywords: `break case chan const continue default defer else fallthrough for func go goto if import interface
				map package range return select struct switch type var any bool byte error float32 float64 int int8 int16
				int32 int64 iota rune string uint uint8 uint16 uint32 uint64 uintptr`,
		},
		{
			names:        "c h cpp c++ cc cxx hpp objc objective-c cuda glsl",
			lineComments: slashes,
			spans:        likeC,
			sigils:       "#",
			capitalTypes: true,
			keywords: cKeywords + `catch class concept constexpr delete explicit friend namespace new noexcept operator
				override private protected public requires template this throw try typename using virtual`,
		},
		{
			names:        "rust rs",
			lineComments: slashes,
			capitalTypes: true,
			spans:        []span{starComment, rawString(`r#"`, `"#`), longString(`"`), character},
			keywords: `as async await break const continue crate dyn else enum extern fn for if impl in let loop match mod
				move mut pub ref return self static struct super trait type unsafe use where while bool char f32 f64 i8 i16
				i32 i64 isize str u8 u16 u32 u64 usize`,
		},
		{
			names:        "zig",
			lineComments: slashes,
			spans:        []span{double, character},
			sigils:       "@",
			capitalTypes: true,
			keywords: `and break catch comptime const continue defer else enum errdefer error export extern fn for if inline
				or orelse pub return struct switch test try union unreachable var void while`,
		},
		{
			names:        "java groovy gradle dart",
			lineComments: slashes,
			spans:        []span{starComment, triple, double, single},
			sigils:       "@",
			capitalTypes: true,
			keywords: classKeywords + primitiveKeywords +
				"async await def instanceof late record required sealed synchronized throws",
		},
		{
			names: "csharp cs c# vala", lineComments: slashes, spans: likeC,
			keywords: classKeywords + primitiveKeywords + `as async await base foreach get in internal is namespace out
				readonly record ref sealed set string struct using virtual`,
		},
		{
			names:        "kotlin kt kts scala",
			lineComments: slashes,
			spans:        likeC,
			sigils:       "@",
			capitalTypes: true,
			keywords: classKeywords +
				"as companion data def fun in internal is match object open sealed suspend trait val when with",
		},
		{
			names:        "swift",
			lineComments: slashes,
			spans:        likeC,
			sigils:       "@",
			capitalTypes: true,
			keywords: classKeywords +
				"as async await defer extension func guard in init is let protocol self some struct throws where",
		},
		{
			names:        "javascript js jsx mjs cjs typescript ts tsx qml",
			lineComments: slashes,
			sigils:       "@",
			capitalTypes: true,
			spans:        []span{starComment, double, single, longString("`")},
			keywords: classKeywords +
				`any as async await boolean declare delete export from function in instanceof keyof
				let never number of readonly satisfies string type typeof unknown yield`,
		},
		{
			names:        "php",
			lineComments: []string{"//", "#"},
			spans:        []span{starComment, double, single},
			sigils:       "$",
			capitalTypes: true,
			keywords: classKeywords +
				"as echo elseif fn foreach function match namespace readonly require trait use",
		},
		{
			names:        "python py python3 starlark",
			lineComments: hash,
			spans:        []span{triple, longString("'''"), double, single},
			sigils:       "@",
			capitalTypes: true,
			keywords: `and as assert async await break class continue def del elif else except finally for from global if
				import in is lambda nonlocal not or pass raise return self try while with yield`,
		},
		{
			names:        "ruby rb crystal",
			lineComments: hash,
			spans:        []span{double, single},
			sigils:       "@$",
			wordJoiners:  "?!",
			capitalTypes: true,
			keywords: `and begin break case class def do else elsif end ensure for if in include module next not or private
				raise require rescue return self super then unless until when while yield`,
		},
		{
			names:        "elixir ex exs",
			lineComments: hash,
			spans:        []span{triple, double, single},
			sigils:       "@:",
			capitalTypes: true,
			keywords:     "alias and case cond def defmacro defmodule defp defstruct do else end fn for if import in not or use when with",
		},
		{
			names: "perl pl", lineComments: hash, spans: []span{double, single}, sigils: "$@%",
			keywords: "else elsif for foreach if last my next our package return sub unless until use while",
		},
		{
			names:        "r",
			lineComments: hash,
			spans:        []span{double, single},
			keywords:     "break else for function if in next repeat while FALSE NA TRUE",
		},
		{
			names:        "lua",
			lineComments: dashes,
			spans:        []span{comment("--[[", "]]"), rawString("[[", "]]"), double, single},
			keywords:     "and break do else elseif end for function goto if in local not or repeat return then until while",
		},
		{
			names:        "haskell hs elm",
			lineComments: dashes,
			spans:        []span{comment("{-", "-}"), double, character},
			capitalTypes: true,
			keywords:     "case class data deriving do else if import in instance let module newtype of then type where",
		},
		{
			names:        "sh bash zsh fish shell console pkgbuild",
			lineComments: hash,
			spans:        []span{double, literal},
			sigils:       "$",
			wordJoiners:  "-./",
			keywords: `alias case cd do done echo elif else end esac eval exec exit export fi for function if in local read
				return set source sudo then trap unset until while`,
		},
		{
			names:        "powershell pwsh ps1",
			lineComments: hash,
			spans:        []span{comment("<#", "#>"), double, literal},
			sigils:       "$",
			wordJoiners:  "-",
			ignoresCase:  true,
			keywords:     "catch else elseif finally for foreach function if in param return switch throw try while",
		},
		{
			names:        "dockerfile docker containerfile",
			lineComments: hash,
			spans:        []span{double, literal},
			sigils:       "$",
			wordJoiners:  "-./",
			keywords:     "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN SHELL USER VOLUME WORKDIR",
		},
		{
			names:        "make makefile mk just",
			lineComments: hash,
			spans:        []span{double, literal},
			sigils:       "$",
			wordJoiners:  "-./",
			keySeparator: ":",
			keywords:     "define else endef endif export ifdef ifeq ifndef ifneq include",
		},
		{
			names:        "nix",
			lineComments: hash,
			spans:        []span{starComment, rawString("''", "''"), double},
			wordJoiners:  "-",
			keySeparator: "=",
			keywords:     "assert else if import in inherit let rec then with",
		},
		{
			names:        "sql sqlite postgres postgresql psql mysql",
			lineComments: dashes,
			spans:        []span{starComment, literal, double},
			ignoresCase:  true,
			keywords: `add all alter and as asc begin between by case check column commit create default delete desc distinct
				drop else end exists foreign from group having if in index inner insert integer into is join key left like
				limit not offset on or order outer over primary references returning right select set table text then union
				unique update values view when where with`,
		},
		{
			names:        "protobuf proto",
			lineComments: slashes,
			spans:        likeC,
			capitalTypes: true,
			keywords:     "enum import map message oneof option optional package repeated returns rpc service stream syntax",
		},
		{names: "json jsonc json5 jsonl", lineComments: slashes, spans: []span{starComment, double}, keySeparator: ":"},
		{names: "yaml yml", lineComments: hash, spans: []span{double, literal}, wordJoiners: "-./", keySeparator: ":"},
		{
			names:        "toml ini conf cfg env dotenv properties desktop systemd hyprlang hcl terraform tf",
			lineComments: hash,
			spans:        []span{triple, double, literal},
			sigils:       "$",
			wordJoiners:  "-.",
			keySeparator: "=",
		},
		{
			names:        "css scss less",
			spans:        []span{starComment, double, single},
			sigils:       "@$#",
			wordJoiners:  "-%",
			keySeparator: ": ",
		},
		{
			names:       "html xml svg xhtml vue svelte",
			spans:       []span{comment("<!--", "-->"), double, literal},
			wordJoiners: "-:.",
			tags:        true,
		},
	}
}
