// The tree as it is rendered: through slots and shadow roots, open or closed.
import { localName, nodeType, openShadowRoot, parentNode } from "./direct";
import { remembered, rememberedSearch } from "./remember";

const closedRoots = new WeakMap<Element, ShadowRoot>();
/** Holds whether the element was defined when it was probed. Being defined may give it a root. */
const probed = new WeakMap<Element, boolean>();
let suspects: Element[] = [];

type Root = Document | Element | ShadowRoot;

const PLAIN_HOSTS = new Set(["div", "span", "section", "article", "aside", "main", "nav", "header", "footer", "p"]);

const { ELEMENT_NODE, TEXT_NODE } = Node;

// These hold for the nodes of a frame's document too, as instanceof does not.
export const isElement = (node: Node): node is Element => nodeType(node) === ELEMENT_NODE;
export const isText = (node: Node): node is Text => nodeType(node) === TEXT_NODE;
export const isSlot = (node: Node): node is HTMLSlotElement => isElement(node) && localName(node) === "slot" && "assignedNodes" in node;
export const isShadowRoot = (node: Node): node is ShadowRoot => nodeType(node) === Node.DOCUMENT_FRAGMENT_NODE && "host" in node;

export function shadowOf(element: Element): ShadowRoot | undefined {
  return openShadowRoot(element) ?? closedRoots.get(element);
}

/**
 * Script cannot see a closed shadow root, but BiDi reveals it when the host is
 * serialised. That is slow, so only likely hosts are sent: custom elements, and
 * empty elements that take up room. If one had a root, Go repeats a call that
 * has had no effect.
 */
export function suspectIfLikelyHost(element: Element, tag: string): void {
  const likely = tag.includes("-")
    ? probed.get(element) !== element.matches(":defined")
    : PLAIN_HOSTS.has(tag) && looksEmpty(element) && !probed.has(element) && takesRoom(element);
  if (!likely || element.ownerDocument !== document) return;
  probed.set(element, element.matches(":defined"));
  suspects.push(element);
}

function looksEmpty(element: Element): boolean {
  return !element.firstElementChild && !element.textContent.trim();
}

function takesRoom(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

export function hasSuspectedHosts(): boolean {
  return suspects.length > 0;
}

export function takeSuspectedHosts(): Element[] {
  const taken = suspects;
  suspects = [];
  return taken;
}

/** Also looks for hosts inside the roots, so that the call need not be repeated for each level of nesting. */
export function adoptShadowRoots(...roots: ShadowRoot[]): void {
  for (const root of roots) closedRoots.set(root.host, root);
  for (const root of roots) allRoots(root);
}

export function childrenOf(element: Element): Iterable<Node> {
  if (isSlot(element)) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  return (shadowOf(element) ?? element).childNodes;
}

/** Stands in for `assignedSlot`, which does not tell of a closed root's slots. */
const slotsByNode = remembered(
  (root: ShadowRoot) => new Map([...root.querySelectorAll("slot")].flatMap((slot) => slot.assignedNodes().map((node) => [node, slot] as const))),
);

export function parentOf(node: Element | Text): Element | null {
  const parent = parentNode(node);
  if (!parent || !isElement(parent)) return parent && isShadowRoot(parent) ? parent.host : null;
  const closed = closedRoots.get(parent);
  return (closed ? slotsByNode(closed).get(node) : openShadowRoot(parent) && node.assignedSlot) ?? parent;
}

/** Lists the element and its ancestors, nearest first. */
export function ancestry(element: Element): Element[] {
  const chain = [];
  for (let at: Element | null = element; at; at = parentOf(at)) chain.push(at);
  return chain;
}

/** Makes a search for the nearest of an element and its ancestors that passes a test. */
export function nearest(test: (element: Element) => boolean): (element: Element) => Element | undefined {
  return rememberedSearch<Element>(parentOf, test);
}

export function contains(outer: Element, inner: Element): boolean {
  return outer.contains(inner) || ancestry(inner).includes(outer);
}

/** Lists the scope and every known shadow root below it. */
export function allRoots(scope: Root = document): Root[] {
  const roots = [scope];
  const visit = (element: Element) => {
    const shadow = shadowOf(element);
    if (shadow) roots.push(shadow);
    else suspectIfLikelyHost(element, localName(element));
  };
  if (isElement(scope)) visit(scope);
  for (const root of roots) root.querySelectorAll("*").forEach(visit);
  return roots;
}

export function queryAll(css: string, scope: Document | Element = document): Element[] {
  return allRoots(scope).flatMap((root) => [...root.querySelectorAll(css)]);
}

/** Unlike queryAll, this also finds what is slotted into the element from outside. */
export function queryRendered(css: string, scope: Element): Element[] {
  const children = [...childrenOf(scope)].filter((child) => child instanceof Element);
  return children.flatMap((child) => (child.matches(css) ? [child, ...queryRendered(css, child)] : queryRendered(css, child)));
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement); ) focused = inner;
  return focused;
}

export function pageRoot(): Element {
  return document.body ?? document.documentElement ?? document.createElement("html");
}
