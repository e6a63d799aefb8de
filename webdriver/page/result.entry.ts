// Runs in the page's own realm, to turn what a user's script returned into JSON.

function plain(value: unknown): unknown {
  // JSON would make null of NaN and the infinities.
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (value instanceof Element) return (value.cloneNode() as Element).outerHTML.replace(/<\/[^<]+>$/, "");
  if (value instanceof Node) return value.nodeValue ?? value.nodeName;
  if (value instanceof Window) return "[window]";
  if (value instanceof Map) return Object.fromEntries(value);
  const isList = typeof value === "object" && value !== null && !Array.isArray(value) && Symbol.iterator in value;
  return isList ? Array.from(value as Iterable<unknown>) : value;
}

export function toJSON(result: unknown): string {
  const path: { original: unknown; written: unknown }[] = [];
  function replacer(this: unknown, _key: string, original: unknown): unknown {
    if (typeof original !== "object" || original === null) return plain(original);
    while (path.length && path[path.length - 1].written !== this) path.pop();
    if (path.some((step) => step.original === original)) return "[circular]";
    const written = plain(original);
    path.push({ original, written });
    return written;
  }
  return JSON.stringify(result, replacer) ?? "null";
}
