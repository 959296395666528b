package markdown

// Blocks are kept small, because a label lays out all of its text whenever any of it changes.
const (
	mergedProseBytes = 2 << 10
	codePieceLines   = 60
	codePieceBytes   = 8 << 10
	tablePieceRows   = 40
)

// These bound the work for each token, and for hostile input.
const (
	// sectionBytes is how much unsettled text gathers before a stream looks for a place to settle it.
	sectionBytes = 512
	// A paragraph or a line is split at this length. Emphasis or a link that spans the split stays as typed.
	maxParagraphBytes = 4 << 10
	maxLineBytes      = 4 << 10
	// Quotes and lists nested deeper, and wider tables, stay as typed.
	maxDepth   = 12
	maxColumns = 32
	// The further images of a paragraph are only links.
	maxPictures = 8
	// The rest of a text is plain once it has cost this much. A block or a cell costs 1, and so does each
	// bracketPairsPerCost pairs of "[" on the lines of one of them, since goldmark may compare every pair.
	maxCost             = 50_000
	bracketPairsPerCost = 128
	// Links stop being links once their destinations are this many times as long as the text that holds them,
	// which only a long reference that is used over and over can cause.
	maxLinkGrowth = 16
)
