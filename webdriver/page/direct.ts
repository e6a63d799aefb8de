// The DOM calls that a walk makes for every node. From a sandbox, looking a member
// up on a page's object takes longer than the call, so these are looked up once.

export function getter<T extends object, K extends keyof T>(kind: { prototype: T }, name: K): (of: T) => T[K] {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(kind.prototype, name)?.get as () => T[K]);
}

export const firstChild = getter(Node, "firstChild");
export const nextSibling = getter(Node, "nextSibling");
export const parentNode = getter(Node, "parentNode");
export const nodeType = getter(Node, "nodeType");
export const localName = getter(Element, "localName");
export const namespaceOf = getter(Element, "namespaceURI");
export const openShadowRoot = getter(Element, "shadowRoot");
export const textOf = getter(CharacterData, "data");
export const styleOf = getComputedStyle.bind(window);
export const rootOf: (node: Node) => Document | ShadowRoot = Function.prototype.call.bind(Node.prototype.getRootNode);
export const matches: (element: Element, css: string) => boolean = Function.prototype.call.bind(Element.prototype.matches);
export const css: (style: CSSStyleDeclaration, property: string) => string = Function.prototype.call.bind(CSSStyleDeclaration.prototype.getPropertyValue);
export const isRendered: (element: Element) => boolean = Function.prototype.call.bind(Element.prototype.checkVisibility);
