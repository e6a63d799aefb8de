// Stands in for the inspector where that cannot load. It runs in every document before the page's own code, so it is small and does no work until something happens.
// It tells what Firefox's events leave out; pageReport in record_page.go is the other end.
// It is in the page's realm, since a page cannot call a proxy that was made in a sandbox.

const maxText = 10_240;
const maxMatch = 100;
const maxCauses = 4;

// Taken before the page can replace them.
const { stringify } = JSON;
const { apply, construct, getPrototypeOf } = Reflect;
const { isError } = Error;
const { addEventListener: listen } = EventTarget.prototype;

type Stream = WebSocket | EventSource;

function describe(value: unknown): string {
  try {
    if (isError(value)) return value.message ? `${value.name}: ${value.message}` : value.name;
    const json = typeof value == "object" && stringify(value);
    return json && json != "{}" ? json : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** Firefox begins the stack of a custom error with its constructors. */
function stackOf(error: Error): string {
  const constructors: string[] = [];
  for (let type = getPrototypeOf(error); type; type = getPrototypeOf(type)) constructors.push(`${type.constructor.name}@`);
  const frames = String(error.stack).slice(0, maxText).split("\n");
  while (constructors.some((name) => frames[0]?.startsWith(name))) frames.shift();
  return frames.join("\n");
}

function chainOf(value: unknown) {
  const chain = [];
  for (; chain.length <= maxCauses; value = value.cause) {
    chain.push({ text: describe(value).slice(0, maxText), stack: isError(value) ? stackOf(value) : "" });
    if (!isError(value) || value.cause === undefined) break;
  }
  return chain;
}

/** A proxy keeps the function's name, length and native look. */
function spyOn<F extends object>(native: F, spy: (self: unknown, args: unknown[]) => void): F {
  return new Proxy(native, {
    apply(target, self, args) {
      spy(self, args);
      return apply(target as () => unknown, self, args);
    },
  });
}

/**
 * Firefox takes a log entry's position from the innermost script, so none of ours may be running
 * when the console is called. Built-ins make that call: forEach gives `step` the arguments as
 * its `this`, and then reads a second item, whose getter is the console's method.
 */
function spyOnConsole(native: () => void, spy: (args: unknown[]) => void): () => void {
  const pending: unknown[] = [];
  const items = Object.defineProperty([0], 1, { get: apply.bind(null, native, console, pending) });
  function step(this: unknown[], _: unknown, index: number) {
    if (index == 0) spy(this);
    pending.length = 0;
    for (let i = 0; index == 0 && i < this.length; i++) pending[i] = this[i];
  }
  const withoutFirstArgument = (f: () => void) => Function.prototype.call.bind(f) as () => void;
  return new Proxy(native, { apply: withoutFirstArgument(withoutFirstArgument(items.forEach.bind(items, step))) });
}

export function observe(send: (json: string) => void) {
  /** Whatever goes wrong in here, such as a getter that throws, the page must not notice. */
  const report = (kind: string, gather: () => object | false | undefined) => {
    try {
      const details = gather();
      if (details) send(stringify({ kind, ...details }));
    } catch {}
  };

  addEventListener("error", (e) =>
    report("uncaught", () => e.isTrusted && {
      match: e.message.slice(0, maxMatch),
      chain: e.error == null ? [] : chainOf(e.error),
      at: { url: e.filename.slice(0, maxText), line: e.lineno, column: e.colno },
    }),
  );
  addEventListener("unhandledrejection", ({ reason }) =>
    report("uncaught", () => ({ match: isError(reason) ? describe(reason).slice(0, maxMatch) : "uncaught exception", chain: chainOf(reason) })),
  );
  addEventListener("securitypolicyviolation", (e) =>
    report("violation", () => ({ match: "Content-Security-Policy", at: { url: e.sourceFile, line: e.lineNumber, column: e.columnNumber } })),
  );
  // Frameworks catch errors and log them, and Firefox's entry for that has neither stack nor cause.
  const logged = (args: unknown[]) =>
    report("logged", () => {
      const error = args.find(isError);
      return error && { match: String(error).slice(0, maxMatch), chain: chainOf(error) };
    });
  for (const level of ["error", "warn", "log", "info", "debug"] as const) console[level] = spyOnConsole(console[level], logged);

  const ordinals = new WeakMap<Stream, number>();
  const opened = new Map<string, number>();
  const message = (stream: Stream, data: unknown, event: string) => {
    const binarySize = (data as Blob | null)?.size ?? (data as ArrayBuffer | null)?.byteLength;
    const text = binarySize === undefined ? String(data) : "";
    return {
      stream: stream.url, ordinal: ordinals.get(stream), time: Date.now(),
      event: binarySize === undefined ? event.slice(0, maxMatch) : "binary", data: text.slice(0, maxText), size: binarySize ?? text.length,
    };
  };
  const received = (e: Event) =>
    report("received", () => e instanceof MessageEvent && message(e.target as Stream, e.data, e.type == "message" ? "" : e.type));
  const watch = (stream: unknown, type: unknown) => report("", () => void apply(listen, stream, [type, received]));

  for (const name of ["WebSocket", "EventSource"] as const) {
    const watched = new Proxy(window[name], {
      construct(target, args, newTarget) {
        const stream: Stream = construct(target, args, newTarget);
        const ordinal = opened.get(stream.url) ?? 0;
        opened.set(stream.url, ordinal + 1);
        ordinals.set(stream, ordinal);
        watch(stream, "message");
        return stream;
      },
    });
    window[name].prototype.constructor = watched;
    Reflect.set(window, name, watched);
  }
  WebSocket.prototype.send = spyOn(WebSocket.prototype.send, (self, [data]) =>
    report("sent", () => (self as WebSocket).readyState == WebSocket.OPEN && message(self as WebSocket, data, "")),
  );
  // An event stream's named events can only be heard by name. The inherited method is looked up late, since frameworks patch it.
  const value = function addEventListener(this: EventSource, type: string, ...rest: unknown[]) {
    watch(this, type);
    return apply(EventTarget.prototype.addEventListener, this, [type, ...rest]);
  };
  Object.defineProperty(EventSource.prototype, "addEventListener", { value, writable: true, configurable: true });
}
