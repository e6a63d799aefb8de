// What clips an element, and what stacks it.

export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function isOutOfFlow(style: CSSStyleDeclaration): boolean {
  return style.position === "absolute" || style.position === "fixed";
}

const EFFECTS = ["transform", "translate", "rotate", "scale", "perspective", "filter", "backdrop-filter"];

function firstSet(style: CSSStyleDeclaration, properties: string[]): string | undefined {
  return properties.find((name) => !/^(none|normal|auto|)$/.test(style.getPropertyValue(name)));
}

/** Gives the property by which an element holds even fixed descendants. */
function containment(style: CSSStyleDeclaration): string | undefined {
  if (/layout|paint|strict|content/.test(style.contain)) return "contain";
  return /transform|translate|rotate|scale|perspective|filter/.test(style.willChange) ? "will-change" : firstSet(style, EFFECTS);
}

export function isInTopLayer(element: Element): boolean {
  return element.matches(":modal, :popover-open");
}

/** Lists the element and the ancestors that lay it out. A positioned element escapes the others, and their overflow. */
export function containingBlocks(element: Element): Element[] {
  const blocks = [element];
  for (const at of core.ancestry(element).slice(1)) {
    const last = blocks[blocks.length - 1];
    if (isInTopLayer(last)) break;
    const [position, style] = [getComputedStyle(last).position, getComputedStyle(at)];
    const holds = position === "fixed" ? containment(style) : position !== "absolute" || style.position !== "static" || containment(style);
    if (holds && style.display !== "contents") blocks.push(at);
  }
  return blocks;
}

export function isFixed(element: Element): boolean {
  return getComputedStyle(containingBlocks(element).at(-1)!).position === "fixed";
}

/** Gives the element whose overflow the viewport takes. */
export function viewportOverflowSource(): Element {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" ? (document.body ?? root) : root;
}

export function isRightToLeft(): boolean {
  return getComputedStyle(document.body ?? document.documentElement).direction === "rtl";
}

export type Overflow = "visible" | "clips" | "scrolls";

export function overflowOf(element: Element): { x: Overflow; y: Overflow } {
  const style = getComputedStyle(element);
  if (element === document.documentElement || element === viewportOverflowSource() || style.display === "inline") return { x: "visible", y: "visible" };
  const kind = (value: string) => {
    if (value === "auto" || value === "scroll") return "scrolls";
    return value !== "visible" || /paint|strict|content/.test(style.contain) ? "clips" : "visible";
  };
  return { x: kind(style.overflowX), y: kind(style.overflowY) };
}

/** Gives the property that makes the element a stacking context, if one does. */
export function stackingCause(element: Element): string | undefined {
  const [style, parent] = [getComputedStyle(element), core.parentOf(element)];
  const takesZIndex = style.position !== "static" || (parent && /flex|grid/.test(getComputedStyle(parent).display));
  if (style.zIndex !== "auto" && takesZIndex) return "z-index";
  if (style.position === "fixed" || style.position === "sticky") return "position";
  if (style.opacity !== "1") return "opacity";
  if (style.willChange.includes("opacity")) return "will-change";
  return containment(style) ?? firstSet(style, ["isolation", "mix-blend-mode", "clip-path", "mask-image"]);
}

export function alphaOf(colour: string): number {
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

export function hasBackground(style: CSSStyleDeclaration): boolean {
  return alphaOf(style.backgroundColor) > 0.5 || style.backgroundImage !== "none";
}
