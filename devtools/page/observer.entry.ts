// Runs before the page's own code in every document, so it is small and does no work until something happens.
// It tells what Firefox's events leave out; pageReport in record_page.go is the other end.

const maxText = 10_240;
const maxCauses = 4;

type Page = typeof globalThis;
type Stream = WebSocket | EventSource;

const isError = (value: unknown): value is Error => /Error|Exception/.test(Object.prototype.toString.call(value));

function describe(value: unknown): string {
  try {
    if (isError(value)) return value.message ? `${value.name}: ${value.message}` : value.name;
    const json = typeof value == "object" && JSON.stringify(value);
    return json && json != "{}" ? json : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** The sandbox sees only the native side of an object, and a cause or a custom name is not on that. */
const unwrap = <T>(value: T): T => (value as { wrappedJSObject?: T } | null)?.wrappedJSObject ?? value;

function chainOf(thrown: unknown) {
  const chain = [];
  for (let value = unwrap(thrown); chain.length <= maxCauses; value = value.cause) {
    chain.push({ text: describe(value).slice(0, maxText), stack: isError(value) ? String(value.stack).slice(0, maxText) : "" });
    if (!isError(value) || value.cause === undefined) break;
  }
  return chain;
}

export function observe(send: (json: string) => void) {
  const report = (kind: string, details: () => object) => {
    try {
      send(JSON.stringify({ kind, ...details() }));
    } catch {
      // A getter of the page's has thrown. The page must not notice us.
    }
  };

  addEventListener("error", (e) => {
    if (!e.isTrusted || !e.filename) return;
    const at = { url: e.filename.slice(0, maxText), line: e.lineno, column: e.colno };
    report("uncaught", () => ({ match: e.message.slice(0, 100), chain: e.error == null ? [] : chainOf(e.error), at }));
  });
  addEventListener("unhandledrejection", ({ reason }) =>
    report("uncaught", () => ({ match: isError(reason) ? describe(reason).slice(0, 100) : "uncaught exception", chain: chainOf(reason) })),
  );
  addEventListener("securitypolicyviolation", (e) => {
    if (e.disposition != "enforce") return;
    const text = `${e.effectiveDirective} blocked ${e.blockedURI.slice(0, maxText)}`;
    report("violation", () => ({ match: "Content-Security-Policy", chain: [{ text }], at: { url: e.sourceFile, line: e.lineNumber, column: e.columnNumber } }));
  });

  const page = unwrap(window) as unknown as Page;
  /** A proxy keeps the function's name, length and native look. */
  const after = <F extends (...args: never[]) => unknown>(native: F, spy: (self: unknown, args: unknown[]) => void): F =>
    new Proxy(native, {
      apply(target, self, args) {
        const result = Reflect.apply(target, self, args);
        spy(self, args);
        return result;
      },
    });

  // Frameworks catch errors and log them, and Firefox's entry for that has neither stack nor cause.
  page.console.error = new Proxy(page.console.error, {
    apply(target, self, args: unknown[]) {
      for (const arg of args) {
        if (!(arg instanceof Error || arg instanceof DOMException)) continue;
        report("logged", () => ({ chain: chainOf(arg) }));
        break;
      }
      return Reflect.apply(target, self, args);
    },
  });

  const ordinals = new WeakMap<object, number>();
  const opened = new Map<string, number>();
  const note = (kind: string, stream: Stream, data: unknown, event = "") =>
    report(kind, () => {
      const binary = typeof data == "object" && ((data as Blob).size ?? (data as ArrayBuffer).byteLength);
      const text = typeof binary == "number" ? "" : String(data);
      return { stream: stream.url, ordinal: ordinals.get(unwrap(stream)), event: typeof binary == "number" ? "binary" : event, data: text.slice(0, maxText), size: binary || text.length, time: Date.now() };
    });
  const received = (e: Event) => {
    if (e instanceof MessageEvent) note("received", e.target as Stream, e.data, e.type == "message" ? "" : e.type);
  };
  const listen = (stream: unknown, type: unknown) => EventTarget.prototype.addEventListener.call(stream, String(type), received);

  for (const name of ["WebSocket", "EventSource"] as const) {
    const watched = new Proxy(page[name], {
      construct(target, args, newTarget) {
        const stream: Stream = Reflect.construct(target, args, newTarget);
        const ordinal = opened.get(stream.url) ?? 0;
        opened.set(stream.url, ordinal + 1);
        ordinals.set(stream, ordinal);
        listen(stream, "message");
        return stream;
      },
    });
    page[name].prototype.constructor = watched;
    Reflect.set(page, name, watched);
  }
  const socket = page.WebSocket.prototype;
  socket.send = after(socket.send, (self, args) => note("sent", self as WebSocket, args[0]));
  // An event stream's named events can only be heard by name.
  const source = page.EventSource.prototype;
  const value = after(source.addEventListener, (self, args) => listen(self, args[0]));
  Object.defineProperty(source, "addEventListener", { value, writable: true, configurable: true });
}
