// What clips an element, and what stacks it.

export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function isFixed(element: Element): boolean {
  return getComputedStyle(core.containingBlocks(element).at(-1)!).position === "fixed";
}

export function isRightToLeft(): boolean {
  return getComputedStyle(document.body ?? document.documentElement).direction === "rtl";
}

export type Overflow = "visible" | "clips" | "scrolls";

export function overflowOf(element: Element): { x: Overflow; y: Overflow } {
  const style = getComputedStyle(element);
  if (element === document.documentElement || element === core.viewportOverflowSource() || style.display === "inline") return { x: "visible", y: "visible" };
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
  return core.containment(style) ?? core.firstSet(style, ["isolation", "mix-blend-mode", "clip-path", "mask-image"]);
}

export function alphaOf(colour: string): number {
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

export function hasBackground(style: CSSStyleDeclaration): boolean {
  return alphaOf(style.backgroundColor) > 0.5 || style.backgroundImage !== "none";
}
