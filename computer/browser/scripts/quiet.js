// Resolves once the document has been parsed, has stopped changing and has no timer left that an action started, or has
// had its time. It uses timers itself, since a window behind another draws no frames.
signal => new Promise(resolve => {
  const quietMs = 50, limitMs = 1200
  let timer, began
  // See timers.js.
  const awaitsTimer = () => !dispatchEvent(new CustomEvent(signal, {detail: began + quietMs, cancelable: true}))
  const finish = () => { observer.disconnect(); clearTimeout(timer); resolve() }
  const restart = () => { clearTimeout(timer); timer = setTimeout(check, quietMs) }
  // What a timer has begun, such as a request, gets one more pause to show.
  let hadTimer = false
  const check = () => {
    const waits = hadTimer
    hadTimer = awaitsTimer()
    if (waits || hadTimer) restart()
    else finish()
  }
  const observer = new MutationObserver(restart)
  const begin = () => {
    began = performance.now()
    observer.observe(document, {subtree: true, childList: true, characterData: true})
    restart()
    setTimeout(finish, limitMs)
  }
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", begin, {once: true})
  else begin()
})
