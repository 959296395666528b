// Resolves once the document has been parsed and has stopped changing, or has had its time. It uses timers, since
// a window behind another draws no frames.
new Promise(resolve => {
  const quietMs = 80, limitMs = 800
  let timer
  const finish = () => { observer.disconnect(); resolve() }
  const restart = () => { clearTimeout(timer); timer = setTimeout(finish, quietMs) }
  const observer = new MutationObserver(restart)
  const begin = () => {
    observer.observe(document, {subtree: true, childList: true, characterData: true})
    restart()
    setTimeout(finish, limitMs)
  }
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", begin, {once: true})
  else begin()
})
