// The names of some two hundred and fifty regions.
const names = new Intl.DisplayNames("en", {type: "region", fallback: "none"})
const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
export const regions = [...new Set(letters.flatMap(a => letters.map(b => names.of(a + b))))].filter(Boolean).sort()
