// The boxes that layout gives elements, and what holds them.
import { css, styleOf } from "./direct";
import { childrenOf, nearest, parentOf } from "./tree";

export interface Point {
  x: number;
  y: number;
}

export function viewportScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** Gives the boxes that the element, or failing that its content, takes up. */
export function boxesOf(element: Element): DOMRect[] {
  const hasArea = (box: DOMRect) => box.width > 0 && box.height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length) return own;
  return [...childrenOf(element)].flatMap((child) => {
    if (child instanceof Element) return child.checkVisibility() || isBoxless(child) ? boxesOf(child) : [];
    return linesOf(child).filter(hasArea);
  });
}

/** Gives a box for each line of a node's content. */
export function linesOf(node: Node): DOMRect[] {
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

export function isBoxless(element: Element): boolean {
  return getComputedStyle(element).display === "contents";
}

export function isOutOfFlow(style: CSSStyleDeclaration): boolean {
  return /absolute|fixed/.test(css(style, "position"));
}

export function firstSet(style: CSSStyleDeclaration, properties: string[]): string | undefined {
  return properties.find((name) => !/^(none|normal|auto|)$/.test(css(style, name)));
}

const EFFECTS = ["transform", "translate", "rotate", "scale", "perspective", "filter", "backdrop-filter"];

/** Gives the property by which an element holds even fixed descendants. */
export function containment(style: CSSStyleDeclaration): string | undefined {
  if (/layout|paint|strict|content/.test(style.contain)) return "contain";
  return /transform|translate|rotate|scale|perspective|filter/.test(style.willChange) ? "will-change" : firstSet(style, EFFECTS);
}

export function isInTopLayer(element: Element): boolean {
  return element.matches(":modal, :popover-open");
}

export const nearestWithBox = nearest((element) => !isBoxless(element));
const holderOfFixed = nearest((element) => !isBoxless(element) && !!containment(styleOf(element)));
const holderOfAbsolute = nearest((element) => !isBoxless(element) && (styleOf(element).position !== "static" || !!containment(styleOf(element))));

/** Lists the element and the ancestors that lay it out. A positioned element escapes the others, and their overflow. */
export function containingBlocks(element: Element): Element[] {
  const [parent, { position }] = [parentOf(element), styleOf(element)];
  const holderAround = position === "fixed" ? holderOfFixed : position === "absolute" ? holderOfAbsolute : nearestWithBox;
  const holder = parent && !isInTopLayer(element) && holderAround(parent);
  return holder ? [element, ...containingBlocks(holder)] : [element];
}
