import { isCamouflaged } from "./camouflage";
import { rootOf } from "./direct";
import { remembered } from "./remember";
import { childrenOf, nearest, parentOf } from "./tree";

/** An element that is fading in counts as shown: it will be by the time anyone reads of it. */
export function isTransparent(element: Element, style: CSSStyleDeclaration): boolean {
  return style.opacity === "0" && !element.getAnimations().some((animation) => animation.playState === "running");
}

const nearestClippedToText = nearest((element) => getComputedStyle(element).backgroundClip === "text");

/** Whether text that the element holds directly can be read, if the element itself is shown. */
export function isLegible(element: Element, style: CSSStyleDeclaration, isBlock: boolean): boolean {
  if (style.fontSize === "0px") return false;
  if (isBlock && (parseFloat(style.textIndent) < -999 || style.contentVisibility === "hidden")) return false;
  const color = style.color;
  if (!color.startsWith("rgba") || !color.endsWith(", 0)")) return !isCamouflaged(element, style);
  // Transparent letters may still show a gradient or an outline.
  return element instanceof SVGElement || style.webkitTextStrokeWidth !== "0px" || !!nearestClippedToText(element);
}

/** Whether the element's own box keeps its content from sight: collapsed, clipped to nothing, or where no scrolling reaches. */
export function isTuckedAway(element: Element, style: CSSStyleDeclaration): boolean {
  const position = style.position;
  const floating = position === "absolute" || position === "fixed";
  const clips = style.overflow !== "visible" || style.transform.startsWith("matrix(0, 0, 0, 0,");
  if (!floating && !clips) return false;
  // The root's overflow belongs to the viewport.
  if (element === document.body || element === document.documentElement) return false;
  const box = element.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) return !element.getAnimations().length;
  if (!floating) return false;
  if (/^rect\((0px|1px)(, \1){3}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath)) return true;
  const placedOutside = (offset: string) => parseFloat(offset) < 0;
  return (
    (box.right + scrollX < 0 && (placedOutside(style.left) || placedOutside(style.marginLeft))) ||
    (box.bottom + scrollY < 0 && placedOutside(style.top))
  );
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

function isBoxless(element: Element): boolean {
  return getComputedStyle(element).display === "contents";
}

/** Says how an element keeps all that is in it from sight, or "" if it does not. */
export function concealment(element: Element, style = getComputedStyle(element)): string {
  if (isTransparent(element, style)) return "has opacity: 0";
  return style.display !== "inline" && style.display !== "contents" && isTuckedAway(element, style) ? "is collapsed or off the page" : "";
}

const nearestWithBox = nearest((element) => !isBoxless(element));
const nearestConcealed = nearest((element) => concealment(element) !== "");

/** Says why a person could not see the element wherever they scrolled, or "" if they could. */
export function whyInvisible(element: Element): string {
  if (!nearestWithBox(element)?.checkVisibility()) return "it is not rendered";
  if (getComputedStyle(element).visibility !== "visible") return "it has visibility: hidden";
  const concealed = nearestConcealed(element);
  if (concealed) return `${concealed === element ? "it" : "an ancestor"} ${concealment(concealed)}`;
  return boxesOf(element).length ? "" : "it has no size";
}

const STYLED_OVER = "input:is([type=checkbox], [type=radio], [type=file], [type=range]), select, [role=combobox]";
/** Many fields share an ancestor, which may have a box for each line. */
const wasVisible = remembered(isVisible);
const nearestInVisible = nearest((element) => parentOf(element) !== null && wasVisible(parentOf(element)!));

/**
 * Gives the visible box that a page draws in place of a hidden field. The field is
 * either hidden by itself, or lies in the transparent part of a box that invites a click.
 */
export function standInFor(field: Element): Element | undefined {
  if (field.ariaHidden === "true" || !field.checkVisibility({ visibilityProperty: true })) return undefined;
  const part = isVisible(field) ? undefined : nearestInVisible(field);
  if (!part) return undefined;
  const box = parentOf(part)!;
  const isAlone = part === field || (part === parentOf(field) && part.childNodes.length === 1);
  const isInvited = invitesClick(getComputedStyle(box).cursor) && getComputedStyle(part).opacity === "0";
  return isInvited || (isAlone && field.matches(STYLED_OVER)) ? box : undefined;
}

export function invitesClick(cursor: string): boolean {
  return cursor === "text" || cursor === "pointer";
}

function changesOf(animation: Animation): ComputedKeyframe[] {
  return animation.playState === "running" && animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes() : [];
}

/** Firefox walks the whole tree for these. The root of a removed element has none. */
const animationsIn = remembered((root: Document | ShadowRoot) => (root.isConnected ? root.getAnimations() : []));

/** Lists the elements of a tree whose running animation passes a test of its last frame. */
export function animatedTo(root: Document | ShadowRoot, test: (last: ComputedKeyframe) => boolean): Element[] {
  return animationsIn(root).flatMap((animation) => {
    const [last, effect] = [changesOf(animation).at(-1), animation.effect as KeyframeEffect];
    const endsSoon = last && Number(effect.getComputedTiming().endTime) <= 1500 && effect.getTiming().direction === "normal";
    return endsSoon && effect.target && !effect.pseudoElement && test(last) ? [effect.target] : [];
  });
}

const fadingOutIn = remembered((root: Document | ShadowRoot) => new Set(animatedTo(root, (last) => last.opacity === "0")));

/** What is fading out counts as gone: it will be by the time anyone reads of it. */
export function isLeaving(element: Element): boolean {
  return fadingOutIn(rootOf(element)).has(element);
}

export function isVisible(element: Element): boolean {
  return !whyInvisible(element);
}

const DRAWN = "img, svg, canvas, video, audio, iframe, frame, embed, object, input, select, textarea, button, hr, progress, meter";

/** Stops at the first thing that is drawn, and needs no layout if that is text. */
function paints(node: Node): boolean {
  if (node instanceof Text) return node.data.trim() !== "" && getComputedStyle(parentOf(node)!).visibility === "visible";
  if (!(node instanceof Element) || node.localName === "noscript") return false;
  const style = getComputedStyle(node);
  if (style.display === "none" || isTransparent(node, style)) return false;
  if (Iterator.from(childrenOf(node)).some(paints)) return true;
  if (style.visibility !== "visible") return false;
  // A closed shadow root may be what gives a custom element its size.
  const isDrawn = node.matches(DRAWN) || style.backgroundImage !== "none" || (node.localName.includes("-") && !node.shadowRoot);
  return isDrawn && boxesOf(node).length > 0;
}

/** Whether the document is a page with no text, picture or control to see. */
export function isBlank(): boolean {
  const isPage = document.URL !== "about:blank" && document.contentType === "text/html" && document.readyState !== "loading";
  return isPage && !paints(document.documentElement);
}
