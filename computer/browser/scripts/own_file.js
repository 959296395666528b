// Resolves to the bytes of the document's own file in Base64, from the cache if that has them.
async most => {
  const file = await (await fetch(location.href, {cache: "force-cache"})).blob()
  if (file.size > most) throw Error(`it has more than ${most >> 20} MiB`)
  const reader = new FileReader()
  await new Promise(resolve => { reader.onloadend = resolve; reader.readAsDataURL(file) })
  return reader.result.slice(reader.result.indexOf(",") + 1)
}
