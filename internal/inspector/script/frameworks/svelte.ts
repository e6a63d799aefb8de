// Svelte 5.
import { bySymbol, chain, closedOver, codeOf, count, dig, isFunction, keysOf, readPath, text } from "../functions";
import { behindProxies, isMirror, mirror, native, stored, type Mirror, type Value } from "../reflection";
import type { Adapter, Component } from "./adapter";

/** What a development build makes of `onclick={name}`, where it cannot tell that the name is a function. */
const FORWARDING = /^function ?\(\.\.\.\$\$args\) \{\s*[\w$.]+\(\(\) => ([\w$.]+), this, \$\$args,/;
const MAX_STATE_KEYS = 200;

const isIn = (document: Document) => stored(mirror(document.defaultView), "__svelte") !== undefined;

/** `$state` leaves the object behind its proxy as it was at first, and keeps each later value in a signal. */
function presentState(proxy: Mirror): { value: Value } | undefined {
  const trap = stored(proxy.proxyHandler, "get");
  const signals = isFunction(trap) && codeOf(trap).includes("STATE_SYMBOL") ? closedOver(trap, "sources") : undefined;
  const first = behindProxies(proxy);
  if (!first || !isMirror(signals) || signals.class !== "Map") return undefined;
  const entries = new Map(keysOf(first).slice(0, MAX_STATE_KEYS).map((key) => [key, stored(first, key)]));
  Map.prototype.forEach.call(native(signals), (signal, key) => typeof key === "string" && entries.set(key, stored(mirror(signal), "v")));
  const copy = first.class === "Array" ? [] : Object.create(null);
  // A symbol marks a key that was deleted.
  for (const [key, value] of entries) if (typeof value !== "symbol") copy[key] = isMirror(value) ? value.unsafeDereference() : value;
  return { value: mirror(copy) };
}

function inside(value: Mirror): { value: Value } | undefined {
  if (value.isProxy) return presentState(value);
  return stored(value, "reactions") !== undefined && stored(value, "equals") !== undefined ? { value: stored(value, "v") } : undefined;
}

function held(value: Value): Value {
  const found = isMirror(value) && inside(value);
  return found ? found.value : value;
}

/** A prop that may change is a getter, which most often only reads a variable or a signal. */
function follow(getter: Mirror): { value: Value } | undefined {
  const code = codeOf(getter).replace(/(?:\$\.|\b)get\d*\(([\w$]+)\)/, "$1");
  const path = /^get [^(]+\(\) \{\s*return ([\w$.]+);\s*\}$/.exec(code)?.[1];
  return path ? readPath(getter, path, (value) => held(held(value))) : undefined;
}

function component(place: Value, contexts: Mirror[]): Component {
  const file = text(stored(place, "file"));
  const props = stored(contexts.find((context) => bySymbol(stored(context, "function"), "filename") === file), "s");
  return {
    name: file.replace(/.*\/|\.svelte$/g, ""),
    written: { url: file, line: count(stored(place, "line")) },
    props: () => ({ holder: props, names: keysOf(props).filter((key) => key !== "children" && !key.startsWith("$$")) }),
  };
}

export const svelte: Adapter = {
  name: "Svelte",
  components(element) {
    const meta = stored(mirror(element), "__svelte_meta");
    if (!dig(meta, "loc", "file")) return [];
    const contexts = chain(stored(meta, "component"), (context) => stored(context, "p"));
    const uses = chain(stored(meta, "parent"), (block) => stored(block, "parent")).filter((block) => stored(block, "type") === "component");
    return [stored(meta, "loc"), ...uses].map((place) => component(place, contexts));
  },
  kept(node) {
    // Earlier versions keep a handler as `__click`, some in an array with its arguments.
    const events = bySymbol(node, "events");
    const named = events ? keysOf(events).map((type) => [type, stored(events, type)] as const) : keysOf(node).flatMap((key) => (/^__[a-z]+$/.test(key) ? [[key.slice(2), stored(node, key)] as const] : []));
    return named.flatMap(([type, handler]) => {
      const fn = isFunction(handler) ? handler : stored(handler, 0);
      return isFunction(fn) ? { type, fn } : [];
    });
  },
  unwrap(handler, node) {
    const code = codeOf(handler.fn);
    if (/composedPath[^]*["'`]currentTarget["'`]/.test(code)) return isIn(native<Node>(node).ownerDocument ?? native(node)) ? [] : undefined;
    const path = FORWARDING.exec(code)?.[1];
    const read = path ? readPath(handler.fn, path) : code.startsWith("function target_handler(") ? readPath(handler.fn, "handler") : undefined;
    return read && (isFunction(read.value) ? [{ ...handler, fn: read.value }] : []);
  },
  keepers(scope) {
    if (!isIn(scope.ownerDocument)) return [];
    // Reflecting every element would take ten times as long.
    const keeps = (element: object) => Object.hasOwn(element, "__click") || Object.getOwnPropertySymbols(element).some(({ description }) => description === "events");
    return [scope, ...scope.querySelectorAll(":not(button, a[href])")].filter((element) => keeps(Cu.waiveXrays(element)));
  },
  inside,
  follow,
  holders: ["$$props"],
};
