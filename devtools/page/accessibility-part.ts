// axe-core indexes and measures a whole document to examine any part of it, which
// takes seconds on a large one. Here it is shown only what bears on the part.
import type Axe from "axe-core";
import { edgesOf } from "./layout-survey";

/** The elements after a part that are shown too, so that its last ones have their content. */
const MARGIN = 200;
/** An element with no more than this in it is shown whole or not at all, so that a label keeps its text. */
const MAX_UNCUT = 20;
const MANY_SIBLINGS = 20;
const CELL = 256;
const MAX_PAGE_WIDE = 50;
const HEADINGS = "h1, h2, h3, h4, h5, h6, [role~=heading]";
const REFERENCES = ["for", "aria-labelledby", "aria-describedby", "aria-controls", "aria-owns"];
/** What rules look for all over the page. */
const PAGE_WIDE = ["main, [role~=main]", 'h1, [aria-level="1"]', "header, footer, [role~=banner], [role~=contentinfo]", "dialog, [role~=dialog], [aria-modal]", "img[usemap]"];

/** A stretch of all of a document's elements. */
interface Part {
  document: Document;
  part: Element[];
  all: Element[];
  shadows: ShadowRoot[];
}

interface VirtualNode {
  shadowId?: string;
}

export type Internals = typeof Axe & {
  _tree?: VirtualNode[];
  _cache: { get(name: "nodeMap"): WeakMap<Node, VirtualNode> };
  VirtualNode: new (node: Node, parent: VirtualNode, shadowId?: string) => VirtualNode;
  utils: { getFlattenedTree(): VirtualNode[] };
};

/** Lists the scope and all that is in it, each shadow tree straight after its host, and then what is slotted in from outside. */
export function elementsOf(scope: Element, shadows: ShadowRoot[]): Element[] {
  const hosts = new Map(shadows.map((root) => [root.host, root]));
  const all: Element[] = [];
  const add = (element: Element) => {
    all.push(element);
    hosts.get(element)?.querySelectorAll("*").forEach(add);
  };
  add(scope);
  scope.querySelectorAll("*").forEach(add);
  const slotted = [...scope.querySelectorAll("slot")].flatMap((slot) => slot.assignedElements());
  return all.concat(slotted.flatMap((element) => elementsOf(element, shadows)));
}

/** Finds what may be drawn behind or over the part's texts, which decides their contrast. */
function neighbours(part: Element[], all: Element[]): Element[] {
  const rows = new Map<number, { left: number; right: number }>();
  let [first, last] = [Infinity, -Infinity];
  for (const element of part) {
    if (![...element.childNodes].some((node) => core.isText(node) && node.data.trim()) && !element.matches("input, select, textarea")) continue;
    const { left, top, right, bottom } = edgesOf(element);
    for (let row = Math.floor(top / CELL); right > left && row <= bottom / CELL; row++) {
      const span = rows.get(row) ?? { left, right };
      rows.set(row, { left: Math.min(span.left, left), right: Math.max(span.right, right) });
      [first, last] = [Math.min(first, row), Math.max(last, row)];
    }
  }
  return all.filter((element) => {
    const { left, top, right, bottom } = edgesOf(element);
    for (let row = Math.max(Math.floor(top / CELL), first); row <= Math.min(bottom / CELL, last); row++) {
      const span = rows.get(row);
      if (span && right > span.left && left < span.right) return true;
    }
    return false;
  });
}

function surroundings({ document, part, all, shadows }: Part): Set<Element> {
  const start = all.indexOf(part[0]);
  const roots = [document, ...shadows];
  const find = (css: string) => roots.flatMap((root) => [...root.querySelectorAll(css)]);
  const pageWide = PAGE_WIDE.flatMap((css) => find(css).slice(0, MAX_PAGE_WIDE));
  const headings = new Set(find(HEADINGS));
  const headingBefore = all.findLast((element, i) => i < start && headings.has(element) && element.checkVisibility()) ?? [];
  const ids = new Set(part.map((element) => element.id).filter(Boolean));
  const referrers = REFERENCES.flatMap((name) => find(`[${name}]`).filter((element) => element.getAttribute(name)!.split(/\s+/).some((id) => ids.has(id))));
  const shown = new Set<Element>();
  for (const element of part.concat(all.slice(start + part.length, start + part.length + MARGIN), pageWide, headingBefore, referrers, neighbours(part, all))) {
    for (let at: Element | null = element; at && !shown.has(at); at = core.parentOf(at)) shown.add(at);
  }
  for (const element of [...shown]) {
    const inner = element.querySelectorAll("*");
    if (inner.length <= MAX_UNCUT) inner.forEach((at) => shown.add(at));
  }
  return shown;
}

/** Overrides a property as the sandbox sees it, and gives the function that undoes that. */
function override(target: object, name: string, value: unknown): () => void {
  Object.defineProperty(target, name, { value, configurable: true });
  return () => Reflect.deleteProperty(target, name);
}

/** Keeps the other elements from each of the ways in which axe-core goes through a document. */
function hideAllBut(shown: Set<Element>, { document, shadows }: Part): (() => void)[] {
  const isShown = (node: Node) => !core.isElement(node) || shown.has(node);
  const undo = [...shown].flatMap((element) => {
    const nodes = [...core.childrenOf(element)];
    const kept = nodes.filter(isShown);
    if (kept.length === nodes.length) return [];
    return core.isSlot(element) ? override(element, "assignedNodes", () => kept) : override(element.shadowRoot ?? element, "childNodes", kept);
  });
  for (const root of [document, ...shadows]) {
    const find = root.querySelectorAll.bind(root);
    // It asks for "*" only to make selectors, which are not used.
    undo.push(override(root, "querySelectorAll", (css: string) => (css === "*" ? [] : find(css))));
  }
  const walk = document.createTreeWalker.bind(document);
  const filter = (node: Node) => (isShown(node) ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_REJECT);
  return [...undo, override(document, "createTreeWalker", (root: Node, what: number) => walk(root, what, filter))];
}

/** A rule may follow a reference out of the index, as to a label or a table's header. That is indexed when asked for. */
function indexOnDemand(axe: Internals): void {
  const index = axe._cache.get("nodeMap");
  const known = index.get.bind(index);
  const childrenOf = (element: Element): VirtualNode[] =>
    [...core.childrenOf(element)].flatMap((child) => (core.isSlot(child) ? childrenOf(child) : (index.get(child) ?? [])));
  index.get = (node) => {
    if (known(node) || !node || !(core.isElement(node) || core.isText(node)) || core.isSlot(node)) return known(node);
    let holder = core.parentOf(node);
    while (holder && core.isSlot(holder)) holder = core.parentOf(holder);
    const parent = holder && index.get(holder);
    if (!parent) return undefined;
    const added = new axe.VirtualNode(node, parent, node.getRootNode() === node.ownerDocument ? undefined : (parent.shadowId ?? "shadow"));
    return core.isElement(node) ? Object.defineProperty(added, "children", { get: () => childrenOf(node) }) : added;
  };
}

/** axe-core looks for each heading among its siblings, which is slow in a live list as a sandbox sees it. */
export async function withChildrenListed<T>(elements: Element[], run: () => Promise<T>): Promise<T> {
  // A form may have a field named "children", which cannot be overridden.
  const crowded = elements.filter((element) => element.childElementCount > MANY_SIBLINGS && core.localName(element) !== "form");
  const undo = crowded.map((element) => override(element, "children", [...element.children]));
  return run().finally(() => undo.forEach((step) => step()));
}

/** Lets `run` examine the part with an index of only its surroundings. */
export async function withinPart<T>(axe: Internals, part: Part, prepare: () => void, run: () => Promise<T>): Promise<T> {
  const undo = hideAllBut(surroundings(part), part);
  try {
    prepare();
    axe._tree = axe.utils.getFlattenedTree();
    indexOnDemand(axe);
    return await run();
  } finally {
    for (const step of undo) step();
  }
}
