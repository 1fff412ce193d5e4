// Calls to the server. Paths are relative, so the page also works under a proxy's prefix.

/** While it works the server sends a line every two seconds, so this much silence is a hang. */
const SILENCE_MS = 30_000;
/** No answer can come while a file is sent, which the server allows a minute. */
const UPLOAD_MS = 60_000;

/** `reason` is an HTTP status, "offline", "timeout" or "cancelled". `detail` is the server's. */
export class Failure extends Error {
  constructor(reason, detail = "") {
    super(detail);
    this.reason = reason;
  }

  /** The refusal that the server would give, without sending it anything. */
  static pastLimit(limit, unit) {
    return new Failure(413, `It is past the page's limit of ${limit.toLocaleString("en")} ${unit}.`);
  }
}

/** What the server offers the holder of `key`. */
export function fetchSetup(key, signal) {
  return exchange("page/setup", { key, signal }, (response) => response.json());
}

/** The result of some work on `content`, a string or a file. `onEvent` gets its progress. */
export function work(route, head, content, { key, signal, onEvent = () => {} }) {
  const body = new Blob([JSON.stringify(head), "\n", content]);
  return exchange(`page/${route}`, { key, signal, body }, async (response, heard) => {
    for await (const line of linesOf(response, heard)) {
      const event = JSON.parse(line);
      if (event.error) throw new Failure(event.status, event.error);
      if (event.result) return event.result;
      onEvent(event);
    }
    throw new Failure("offline"); // an answer that breaks off is no result
  });
}

export function blobOf(base64) {
  return new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
}

async function exchange(path, { key, signal, body }, read) {
  if (!/^[!-~]*$/.test(key)) throw new Failure(401);
  const silence = new AbortController();
  let timer;
  const heard = (wait = SILENCE_MS) => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), wait);
  };
  heard(body?.size > 1_000_000 ? UPLOAD_MS : SILENCE_MS);
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: key ? { Authorization: `Bearer ${key}` } : {},
      signal: AbortSignal.any([signal, silence.signal]),
      body,
    });
    if (response.ok) return await read(response, heard);
    const refusal = await response.json().catch(() => ({})); // a proxy's refusal is not JSON
    throw new Failure(response.status, refusal.error);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(silence.signal.aborted ? "timeout" : "offline");
  } finally {
    clearTimeout(timer);
  }
}

async function* linesOf(response, heard) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    heard();
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.filter(Boolean);
  }
}
