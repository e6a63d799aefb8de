// What is costly to find out about a node, kept until the script next awaits or returns.
const kept = new Set<Map<Node, unknown>>();

/** For code that changes the page and then, without awaiting, examines it. */
export function forgetAll(): void {
  for (const known of kept) known.clear();
  kept.clear();
}

function keep<K extends Node, V>(known: Map<K, V>, node: K, value: V): void {
  if (!kept.size) void Promise.resolve().then(forgetAll);
  kept.add(known.set(node, value));
}

export function remembered<K extends Node, V>(compute: (node: K) => V): (node: K) => V {
  const known = new Map<K, V>();
  return (node) => {
    if (!known.has(node)) keep(known, node, compute(node));
    return known.get(node) as V;
  };
}

/** Makes a search for the first node of a chain that passes a test. Chains that merge share the work. */
export function rememberedSearch<K extends Node>(next: (node: K) => K | null, test: (node: K) => boolean): (start: K) => K | undefined {
  const known = new Map<K, K | undefined>();
  return (start) => {
    const passed: K[] = [];
    let at: K | null = start;
    for (; at && !known.has(at); at = next(at)) {
      passed.push(at);
      if (test(at)) break;
    }
    const found = at && known.has(at) ? known.get(at) : (at ?? undefined);
    for (const node of passed) keep(known, node, found);
    return found;
  };
}
