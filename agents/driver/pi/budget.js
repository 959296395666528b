// Divides a model's context window between the conversation, its summary and the reply.

export const bytesPerToken = 4;
const tokensPerPicture = 1200;

// Below this many free tokens, a summary would be needed after every reply.
const leastRoom = 1024;

// tokensOf is an estimate, as no tokenizer is at hand. It goes by bytes, since characters undercount Chinese by far.
// Digits and punctuation weigh more than letters, so that tables and code do not overrun a window.
export function tokensOf(text) {
  const digits = text.replace(/\D+/g, "").length;
  const punctuation = text.replace(/[^!-/:-@[-`{-~]+/g, "").length;
  return Math.ceil((Buffer.byteLength(text) + 2 * digits + punctuation) / bytesPerToken);
}

// clip shortens text to about that many tokens, and says so in the gap.
export function clip(text, tokens) {
  const whole = tokensOf(text);
  if (whole <= Math.max(tokens, 0)) return text;
  const bytes = Buffer.from(text);
  const half = Math.floor((bytes.length * Math.max(tokens, 0)) / whole / 2);
  const gap = `\n[${bytes.length - 2 * half} bytes are left out here, as they do not fit the context window.]\n`;
  return bytes.subarray(0, half).toString() + gap + bytes.subarray(bytes.length - half).toString();
}

export class Budget {
  // fixed is what the system prompt and the tools take of every request. It is a guess until there has been one.
  #fixed = 5000;
  #measured;
  #windowOf;

  // incoming is the size of a Message that is about to be sent, which Pi does not count when it decides to compact.
  incoming = 0;

  constructor(windowOf) {
    this.#windowOf = windowOf;
  }

  expect(text, images = []) {
    this.incoming = tokensOf(text) + images.length * tokensPerPicture;
  }

  // measure takes note of a request that is about to go out.
  measure({ messages, tools }) {
    const instructions = messages.filter(({ role }) => role === "system" || role === "developer");
    const fixed = JSON.stringify([instructions, tools]);
    if (fixed !== this.#measured) this.#fixed = tokensOf(fixed);
    this.#measured = fixed;
    this.incoming = 0;
  }

  // sharesOf returns sizes in tokens, or nothing for a model that is not the Endpoint's.
  sharesOf(model) {
    const window = this.#windowOf(model);
    if (!window) return undefined;
    const room = Math.max(window - this.#fixed, leastRoom);
    return {
      window,
      room,
      tooSmall: window - this.#fixed < leastRoom,
      // Compaction begins when less than the reply's share is free. It leaves a summary and the recent messages.
      reply: Math.floor(room / 4),
      summary: Math.min(Math.floor(room / 8), 4096),
      recent: Math.min(Math.floor(room / 5), 20000),
      toolResults: Math.floor(room * 0.55),
    };
  }
}
