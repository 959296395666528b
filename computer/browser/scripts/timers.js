// Runs in the page's own world, and keeps count of its short timers, so that an action can wait for those that it has
// started. It cancels the event with the name in signal while one is pending whose chain began before the event's detail.
// A timer that a timer has set counts once, but no further, or a page that polls would never rest.
signal => {
  const longestMs = 600, maxLinks = 2
  const pending = new Map()
  let running
  globalThis.setTimeout = new Proxy(setTimeout, {
    apply(set, self, [callback, ms, ...rest]) {
      if (typeof callback !== "function") return Reflect.apply(set, self, [callback, ms, ...rest])
      const chain = {began: running?.began ?? performance.now(), links: (running?.links ?? 0) + 1}
      const id = Reflect.apply(set, self, [function (...values) {
        pending.delete(id)
        running = chain
        try { return callback.apply(this, values) } finally { running = undefined }
      }, ms, ...rest])
      if (!(ms > longestMs) && chain.links <= maxLinks) pending.set(id, chain.began)
      return id
    },
  })
  globalThis.clearTimeout = new Proxy(clearTimeout, {
    apply(clear, self, values) {
      pending.delete(values[0])
      return Reflect.apply(clear, self, values)
    },
  })
  addEventListener(signal, event => {
    for (const began of pending.values()) if (began <= event.detail) return event.preventDefault()
  })
}
