// Angular, with or without Zone.js.
import { bySymbol, chain, closedOver, codeOf, count, dig, isFunction, itemsOf, keysOf, placeOf, text } from "../functions";
import { isMirror, mirror, native, stored, type Mirror, type Value } from "../reflection";
import type { Adapter, Component } from "./adapter";

// A view is an array, with these at its start.
const HOST = 0;
const CONTEXT = 8;
const DECLARATION_COMPONENT_VIEW = 15;

/** Finds the view of the component whose template has the element. Only a view's outermost elements name it. */
function viewOf(element: Element, views: Mirror): Value {
  const node = mirror(element);
  for (let at: Element | undefined = element; at; at = at.parentElement ?? (at.parentNode as ShadowRoot | null)?.host) {
    const context = stored(mirror(at), "__ngContext__");
    const view = mirror(Map.prototype.get.call(native(views), isMirror(context) ? count(stored(context, "lViewId")) : context));
    if (itemsOf(view).slice(HOST + 1).some((slot) => slot === node || stored(slot, HOST) === node || dig(slot, HOST, HOST) === node)) return stored(view, DECLARATION_COMPONENT_VIEW);
  }
  return undefined;
}

function component(instance: Value): Component[] {
  const type = stored(instance, "constructor");
  const definition = stored(type, "ɵcmp");
  const [noted, inputs] = [stored(definition, "debugInfo"), stored(definition, "inputs")];
  const file = text(stored(noted, "filePath"));
  const field = (input: Value) => text(isMirror(input) ? stored(input, 0) : input);
  if (!definition) return [];
  return [{
    name: text(stored(noted, "className") ?? stored(type, "name")),
    ...(file ? { written: { url: file, line: count(stored(noted, "lineNumber")) } } : { ran: placeOf(type) }),
    props: () => ({ holder: instance, names: keysOf(inputs).map((name) => field(stored(inputs, name))) }),
  }];
}

function passedTo(fn: Mirror, type: string, node: Mirror): Value[] | undefined {
  const code = codeOf(fn);
  const inner = code.includes("__ngUnwrap__") ? closedOver(fn, "eventHandler") : code.startsWith("function wrapListenerIn_") ? closedOver(fn, "listenerFn") : undefined;
  if (inner) return [inner, ...chain(fn, (at) => stored(at, "__ngNextListenerFn__")).slice(1)];
  const phase = /^function ?\(event\d*\) \{\s*return globalCallback\(this, event\d*, (true|false)\)/.exec(code)?.[1];
  return phase ? itemsOf(stored(node, `__zone_symbol__${type}${phase}`)).map((task) => stored(task, "callback")) : undefined;
}

export const angular: Adapter = {
  name: "Angular",
  components(element) {
    // A development build publishes functions that close over its table of views.
    const views = closedOver(dig(mirror(element.ownerDocument.defaultView), "ng", "getContext"), "TRACKED_LVIEWS");
    if (!isMirror(views) || views.class !== "Map") return [];
    const outer = (view: Mirror) => {
      const host = stored(view, HOST);
      const next = isMirror(host) ? viewOf(native(host), views) : undefined;
      // The root component's host is in a view of its own, which has the same instance.
      return stored(next, CONTEXT) === stored(view, CONTEXT) ? undefined : next;
    };
    return chain(viewOf(element, views), outer).flatMap((view) => component(stored(view, CONTEXT)));
  },
  unwrap: (handler, node) => passedTo(handler.fn, handler.type, node)?.filter(isFunction).map((fn) => ({ ...handler, fn })),
  inside(value) {
    const signal = value.callable ? bySymbol(value, "SIGNAL") : undefined;
    return signal ? { value: stored(signal, "value") } : undefined;
  },
  holders: ["ctx"],
};
