// What is costly to find out about a node, kept for the length of one call.
let call = 0;

export function forgetAll(): void {
  call++;
}

export function oncePerCall<K extends Node, V>(compute: (node: K) => V): (node: K) => V {
  let [known, knownIn] = [new WeakMap<K, V>(), call];
  return (node) => {
    if (knownIn !== call) [known, knownIn] = [new WeakMap(), call];
    if (!known.has(node)) known.set(node, compute(node));
    return known.get(node) as V;
  };
}
