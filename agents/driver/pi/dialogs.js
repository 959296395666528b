// Carries the dialogs of other extensions in the two cases where Pi's RPC mode cannot. It reads no response until
// every session_start handler has returned, and it tells nobody when a dialog's signal aborts.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, watch } from "node:fs";
import { dirname, join } from "node:path";

const fieldsOf = {
  confirm: (message) => ({ message }),
  select: (options) => ({ options }),
  input: (placeholder) => ({ placeholder }),
  editor: (prefill) => ({ prefill }),
};

// The request leaves as a status line, in the form of Pi's own. The response arrives as a file named after it.
// That stays until the process ends, since the folder is read-only in a sandbox.
function relay(ui, request, { signal, timeout } = {}) {
  const id = randomUUID();
  const folder = dirname(process.env.OMACREW_PI_LAUNCH);
  const file = join(folder, id);
  const tell = (record) => ui.setStatus("omacrew-dialog", JSON.stringify({ id, ...record }));
  return new Promise((resolve) => {
    const watcher = watch(folder, () => existsSync(file) && finish(JSON.parse(readFileSync(file, "utf8"))));
    const timer = timeout && setTimeout(withdraw, timeout);
    function finish(response) {
      watcher.close();
      clearTimeout(timer);
      signal?.removeEventListener("abort", withdraw);
      resolve(request.method === "confirm" ? response.confirmed === true : response.value);
    }
    function withdraw() {
      tell({ method: "withdraw" });
      finish({});
    }
    signal?.addEventListener("abort", withdraw);
    tell(request);
  });
}

export default function (pi) {
  // Extensions named with -e come first, and all extensions share one ui.
  pi.on("session_start", (_, { ui }) => {
    for (const [method, fields] of Object.entries(fieldsOf)) {
      const direct = ui[method];
      ui[method] = (title, content, options) => {
        const piCarriesIt = options?.signal ? options.signal.aborted : process.stdin.listenerCount("data") > 0;
        return piCarriesIt ? direct(title, content, options) : relay(ui, { method, title, ...fields(content) }, options);
      };
    }
  });
}
