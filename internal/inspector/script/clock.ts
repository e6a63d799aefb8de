// A page's clock. Firefox has no virtual time, so all that reads the present is replaced.

type Callable = (...args: unknown[]) => unknown;
type Zoned = Record<"toPlainDateTime" | "toPlainDate" | "toPlainTime", () => unknown>;

/** Its source is run with the page's rights, so it may use nothing from around it. */
export function shiftClock(page: typeof globalThis, lead: () => number): void {
  const { Date, Intl } = page;
  const trueNow = Date.now;
  const now = () => trueNow() + lead();
  // A proxy keeps a function's name, length and native look.
  const replace = (owner: object, name: string, run: (native: Callable, self: unknown, args: unknown[]) => unknown) => {
    const methods = owner as Record<string, Callable>;
    methods[name] = new Proxy(methods[name], { apply: run });
  };

  replace(Date, "now", now);
  page.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: () => new Date(now()).toString(),
    construct: (native, args, subclass) => Reflect.construct(native, args.length ? args : [now()], subclass),
  });

  const formats = Intl.DateTimeFormat.prototype;
  const atNow = (native: Callable, self: unknown, [date = now()]: unknown[]) => Reflect.apply(native, self, [date]);
  const boundFormat = Object.getOwnPropertyDescriptor(formats, "format")!.get!;
  replace(formats, "formatToParts", atNow);
  Object.defineProperty(formats, "format", { get: new Proxy(boundFormat, { apply: (native, self) => new Proxy(Reflect.apply(native, self, []), { apply: atNow }) }) });

  type Instant = { toZonedDateTimeISO(zone: unknown): Zoned };
  const { Temporal } = page as unknown as { Temporal?: { Now: { timeZoneId(): string }; Instant: { fromEpochMilliseconds(ms: number): Instant } } };
  if (!Temporal) return;
  const instant = () => Temporal.Instant.fromEpochMilliseconds(Math.floor(now()));
  const zoned = (zone: unknown = Temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  replace(Temporal.Now, "instant", instant);
  replace(Temporal.Now, "zonedDateTimeISO", (_, __, [zone]) => zoned(zone));
  for (const kind of ["DateTime", "Date", "Time"] as const) replace(Temporal.Now, `plain${kind}ISO`, (_, __, [zone]) => zoned(zone)[`toPlain${kind}`]());
}
