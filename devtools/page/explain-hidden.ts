// Why an element cannot be seen.
import type { Cascade } from "./cascade";
import { named, trace, traceOn, type Style } from "./cascade-trace";
import { alphaOf, containingBlocks, isFixed, isOutOfFlow, isRightToLeft, overflowOf, type Edges } from "./explain-boxes";

export interface Cause {
  text: string;
  styles: Style[];
}

/** The element in question, and how to speak of it and of those around it. */
export class Subject {
  readonly chain: Element[];

  constructor(
    readonly cascade: Cascade,
    readonly element: Element,
  ) {
    this.chain = core.ancestry(element);
  }

  name(at: Element): string {
    return at === this.element ? "it" : `its ancestor ${named(at)}`;
  }

  styles(at: Element, properties: string[]): Style[] {
    return at === this.element ? properties.flatMap((name) => trace(this.cascade, at, name)) : traceOn(this.cascade, at, properties);
  }

  /** Blames a computed value. */
  has(at: Element, property: string): Cause {
    return { text: `${this.name(at)} has ${property}: ${getComputedStyle(at).getPropertyValue(property)}`, styles: this.styles(at, [property]) };
  }

  /** Traces those of the properties that something sets. */
  setAmong(at: Element, properties: string[]): Style[] {
    return this.styles(at, properties).filter((style) => style.origin !== "default");
  }
}

function whyNoBox(subject: Subject, at: Element): Cause | undefined {
  const [name, parent] = [subject.name(at), at.parentElement];
  const plain = (text: string) => ({ text, styles: [] });
  if (parent && core.shadowOf(parent) && core.parentOf(at) === parent) return plain(`no slot of ${named(parent)} takes ${name}`);
  if (at !== subject.element && at instanceof HTMLSelectElement && !at.multiple && at.size <= 1) return plain(`it is in the closed list of ${named(at)}`);
  const style = getComputedStyle(at);
  if (style.display === "none") {
    if (at.matches("input[type=hidden]")) return plain("it is an input of type hidden");
    const cause = subject.has(at, "display");
    if (cause.styles[0].origin !== "default") return cause;
    if (at.hasAttribute("hidden")) return plain(`${name} has the hidden attribute`);
    return at.matches("dialog, [popover]") ? plain(`${name} is a closed ${at.localName === "dialog" ? "dialog" : "popover"}`) : cause;
  }
  if (parent?.matches("details:not([open])") && at !== parent.querySelector(":scope > summary")) return plain(`${subject.name(parent)} is closed`);
  return at !== subject.element && style.contentVisibility === "hidden" ? subject.has(at, "content-visibility") : undefined;
}

export function whyNotRendered(subject: Subject): Cause[] {
  if (subject.chain.find((at) => getComputedStyle(at).display !== "contents")?.checkVisibility()) return [];
  const causes = subject.chain.flatMap((at) => whyNoBox(subject, at) ?? []);
  return causes.length ? causes : [{ text: "Firefox gives it no box, for an unknown reason", styles: [] }];
}

/** Gives the element's box, or where that is empty, the box of what it shows. */
export function extentOf(element: Element): DOMRect {
  const own = element.getBoundingClientRect();
  const { x, y } = overflowOf(element);
  if ((own.width && own.height) || x !== "visible" || y !== "visible") return own;
  const range = document.createRange();
  range.selectNodeContents(core.shadowOf(element) ?? element);
  const content = range.getBoundingClientRect();
  return content.width && content.height ? content : own;
}

function whyTransparent(subject: Subject): Cause[] {
  const causes = getComputedStyle(subject.element).visibility === "visible" ? [] : [subject.has(subject.element, "visibility")];
  for (const at of subject.chain) {
    const style = getComputedStyle(at);
    if (Number(style.opacity) < 0.05) causes.push(subject.has(at, "opacity"));
    if (/opacity\(0%?\)/.test(style.filter)) causes.push(subject.has(at, "filter"));
    const [top, right, bottom, left] = Array.from(style.clip.matchAll(/-?[\d.]+|auto/g), ([edge]) => parseFloat(edge));
    if (isOutOfFlow(style) && (bottom <= top || right <= left)) causes.push(subject.has(at, "clip"));
    if (/^(inset\((([5-9]\d|100)%|.*100%.*)\)|circle\(0(px|%)[ )])/.test(style.clipPath)) causes.push(subject.has(at, "clip-path"));
  }
  return causes;
}

function whyNoSize(subject: Subject, box: DOMRect): Cause {
  const { element, chain } = subject;
  for (const at of chain) {
    const { transform, scale } = getComputedStyle(at);
    const { a, b, c, d } = new DOMMatrix(transform);
    if (Math.abs(a * d - b * c) < 1e-6) return subject.has(at, "transform");
    if (scale.split(" ").includes("0")) return subject.has(at, "scale");
  }
  if (getComputedStyle(element).fontSize === "0px") return subject.has(element, "font-size");
  const sides = [...(box.width ? [] : ["width", "max-width"]), ...(box.height ? [] : ["height", "max-height"])];
  const isEmpty = !element.firstElementChild && !element.textContent.trim() && !core.shadowOf(element);
  const text = `its size is ${Math.round(box.width)}×${Math.round(box.height)}${isEmpty ? " and it is empty" : ""}`;
  return { text, styles: subject.setAmong(element, sides) };
}

const OFFSETS = { x: ["left", "right", "margin-left"], y: ["top", "bottom", "margin-top"] };

/** Traces what moves the element along an axis, on the nearest of these blocks that anything moves. */
function displacement(subject: Subject, blocks: Element[], axis: "x" | "y"): Style[] {
  for (const at of blocks) {
    const style = getComputedStyle(at);
    const moves = (name: string) => /[1-9]/.test(style.getPropertyValue(name)) && (!name.startsWith("margin") || style.getPropertyValue(name)[0] === "-");
    const found = subject.setAmong(at, [...OFFSETS[axis], "transform", "translate"].filter(moves));
    if (found.length) return found;
  }
  return [];
}

function axisOutside(box: Edges, frame: Edges, axes: ("x" | "y")[]): "x" | "y" | undefined {
  const shared = { x: Math.min(box.right, frame.right) - Math.max(box.left, frame.left), y: Math.min(box.bottom, frame.bottom) - Math.max(box.top, frame.top) };
  return axes.find((axis) => shared[axis] <= 0);
}

function whyOutOfSight(subject: Subject, extent: DOMRect): Cause | undefined {
  const blocks = containingBlocks(subject.element);
  let box: Edges = extent;
  for (const [i, at] of blocks.entries()) {
    const [overflow, frame] = [overflowOf(at), at.getBoundingClientRect()];
    const clipped = (["x", "y"] as const).filter((axis) => overflow[axis] === "clips" || (overflow[axis] === "scrolls" && !(frame.width && frame.height)));
    const axis = i ? axisOutside(box, frame, clipped) : undefined;
    if (axis) {
      const size = axis === "x" ? "width" : "height";
      const styles = [...subject.setAmong(at, [`overflow-${axis}`, "contain", size, `max-${size}`]), ...displacement(subject, blocks.slice(0, i), axis)];
      return { text: `it lies outside ${subject.name(at)} (${Math.round(frame.width)}×${Math.round(frame.height)}), which clips its content`, styles };
    }
    // Scrolling can bring it to any part of a scroller.
    if (i && (overflow.x === "scrolls" || overflow.y === "scrolls")) box = frame;
  }
  const { scrollWidth, scrollHeight, clientWidth } = core.viewportScroller();
  const left = isRightToLeft() ? clientWidth - scrollWidth - scrollX : -scrollX;
  const reach = isFixed(subject.element) ? new DOMRect(0, 0, innerWidth, innerHeight) : new DOMRect(left, -scrollY, scrollWidth, scrollHeight);
  const axis = axisOutside(box, reach, ["x", "y"]);
  const position = axis === "x" ? box.left : box.top;
  return axis && { text: `it is at ${axis}=${Math.round(position)}, where no scrolling reaches`, styles: displacement(subject, blocks, axis) };
}

export function whyUnseen(subject: Subject): Cause[] {
  const box = extentOf(subject.element);
  const placement = box.width && box.height ? whyOutOfSight(subject, box) : whyNoSize(subject, box);
  return [...whyTransparent(subject), ...(placement ? [placement] : [])];
}

/** Finds text that is there but cannot be made out. */
export function whyIllegible(subject: Subject): Cause[] {
  const { element, chain } = subject;
  if (![...element.childNodes].some((node) => node instanceof Text && node.data.trim())) return [];
  const style = getComputedStyle(element);
  if (style.fontSize === "0px") return [subject.has(element, "font-size")];
  if (element instanceof SVGElement || style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth)) return [];
  const painted = chain.findIndex((at) => alphaOf(getComputedStyle(at).backgroundColor) > 0 || getComputedStyle(at).backgroundImage !== "none");
  const backdrop = chain[painted] && getComputedStyle(chain[painted]);
  if (backdrop && backdrop.backgroundImage !== "none") return [];
  if (alphaOf(style.color) === 0) return [{ text: "its colour is transparent", styles: subject.styles(element, ["color"]) }];
  // A positioned element may stand on anything, such as a picture beside it.
  const mayFloat = (painted < 0 ? chain : chain.slice(0, painted)).some((at) => getComputedStyle(at).position !== "static");
  const canvas = getComputedStyle(document.documentElement).colorScheme.includes("dark") ? "" : "rgb(255, 255, 255)";
  if (mayFloat || style.color !== (backdrop?.backgroundColor ?? canvas)) return [];
  const styles = [...subject.styles(element, ["color"]), ...(backdrop ? subject.styles(chain[painted], ["background-color"]) : [])];
  return [{ text: "it has the colour of its background", styles }];
}
