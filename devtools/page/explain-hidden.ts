// The CSS behind each reason that the core gives for an element not being seen.
import type { Cascade } from "./cascade";
import { named, trace, traceOn, type Style } from "./cascade-trace";
import { isFixed, isRightToLeft, overflowOf, type Edges } from "./explain-boxes";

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

function whyNotRendered(subject: Subject): Cause[] {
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

function whyNoSize(subject: Subject, element: Element): Cause {
  const flat = subject.chain.find((at) => core.flatteningOf(getComputedStyle(at)));
  if (flat) return subject.has(flat, core.flatteningOf(getComputedStyle(flat))!);
  if (getComputedStyle(element).fontSize === "0px") return subject.has(element, "font-size");
  const box = element.getBoundingClientRect();
  if (element !== subject.element) return cutOffBy(subject, element, box.width <= 1 ? "x" : "y");
  const sides = [...(box.width > 1 ? [] : ["width", "max-width"]), ...(box.height > 1 ? [] : ["height", "max-height"])];
  const isEmpty = !element.firstElementChild && !element.textContent.trim() && !core.shadowOf(element);
  return { text: `its size is ${sizeOf(box)}${isEmpty ? " and it is empty" : ""}`, styles: subject.setAmong(element, sides) };
}

function sizeOf(box: DOMRect): string {
  return `${Math.round(box.width)}×${Math.round(box.height)}`;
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

function cutOffBy(subject: Subject, frame: Element, axis: "x" | "y"): Cause {
  const [blocks, size] = [core.containingBlocks(subject.element), axis === "x" ? "width" : "height"];
  const styles = [...subject.setAmong(frame, [`overflow-${axis}`, "contain", size, `max-${size}`]), ...displacement(subject, blocks.slice(0, blocks.indexOf(frame)), axis)];
  return { text: `it lies outside ${subject.name(frame)} (${sizeOf(frame.getBoundingClientRect())}), which clips its content`, styles };
}

function outOfReach(subject: Subject, box: Edges, axis: "x" | "y"): Cause {
  const text = `it is at ${axis}=${Math.round(axis === "x" ? box.left : box.top)}, where no scrolling reaches`;
  return { text, styles: displacement(subject, core.containingBlocks(subject.element), axis) };
}

/** Finds what keeps a person from scrolling to a visible element. A script may yet bring it, as in a carousel. */
export function whyOutOfView(subject: Subject): Cause | undefined {
  let box: Edges = extentOf(subject.element);
  for (const at of core.containingBlocks(subject.element).slice(1)) {
    const [overflow, frame] = [overflowOf(at), at.getBoundingClientRect()];
    const axis = axisOutside(box, frame, (["x", "y"] as const).filter((axis) => overflow[axis] === "clips"));
    if (axis) return cutOffBy(subject, at, axis);
    // Scrolling can bring it to any part of a scroller.
    if (overflow.x === "scrolls" || overflow.y === "scrolls") box = frame;
  }
  const { scrollWidth, scrollHeight, clientWidth } = core.viewportScroller();
  const left = isRightToLeft() ? clientWidth - scrollWidth - scrollX : -scrollX;
  const reach = isFixed(subject.element) ? new DOMRect(0, 0, innerWidth, innerHeight) : new DOMRect(left, -scrollY, scrollWidth, scrollHeight);
  const axis = axisOutside(box, reach, ["x", "y"]);
  return axis && outOfReach(subject, box, axis);
}

export function whyUnseen(subject: Subject): Cause[] {
  return [...core.reasonsUnseen(subject.element)].flatMap(({ code, by }) => {
    if (code === "unrendered") return whyNotRendered(subject);
    if (code === "collapsed" || code === "empty") return whyNoSize(subject, by);
    if (code !== "off page") return subject.has(by, code);
    const { left, right } = by.getBoundingClientRect();
    return outOfReach(subject, extentOf(subject.element), right <= 0 || left >= innerWidth ? "x" : "y");
  });
}

/** Finds text that is there but cannot be made out. */
export function whyIllegible(subject: Subject): Cause[] {
  const { element } = subject;
  const code = [...core.childrenOf(element)].some((node) => core.isText(node) && node.data.trim()) && core.whyIllegible(element);
  if (!code) return [];
  if (code === "color") return [{ text: "its colour is transparent", styles: subject.styles(element, ["color"]) }];
  if (code !== "camouflage") return [subject.has(element, code)];
  const ground = core.nearestColoured(element);
  return [{ text: "it has the colour of its background", styles: [...subject.styles(element, ["color"]), ...(ground ? subject.styles(ground, ["background-color"]) : [])] }];
}
