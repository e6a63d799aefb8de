// jQuery 2.2 and later, which keep their handlers on the node.
import { dig, isFunction, itemsOf, keysOf, text } from "../functions";
import { stored, type Mirror } from "../reflection";
import type { Adapter } from "./adapter";

/** `one` and `proxy` give their wrapper the number of the function that it closes over. */
function wrappedBy(fn: Mirror): Mirror {
  const scope = fn.environment;
  const variables = scope?.type === "declarative" && scope.parent?.parent ? scope.names().slice(0, 20).map((name) => scope.getVariable(name)) : [];
  return variables.filter(isFunction).find((other) => other !== fn && stored(other, "guid") === stored(fn, "guid")) ?? fn;
}

export const jquery: Adapter = {
  name: "jQuery",
  unwrap({ type, fn }, node) {
    const data = keysOf(node).filter((key) => key.startsWith("jQuery")).map((key) => stored(node, key)).find((kept) => stored(kept, "handle") === fn);
    if (!data) return undefined;
    return itemsOf(dig(data, "events", type)).flatMap((entry) => {
      const handler = stored(entry, "handler");
      return isFunction(handler) ? { type: text(stored(entry, "origType")) || type, fn: wrappedBy(handler), selector: text(stored(entry, "selector")) } : [];
    });
  },
};
