// One pass over the page that measures what the layout checks need. Each reading
// costs microseconds, so styles are only read where content spills out of a box.
import { overflowOf, type Edges, type Overflow } from "./explain-boxes";

/** An element whose content spills, and that hides or scrolls it. */
export interface Frame extends Edges {
  element: Element;
  x: Overflow;
  y: Overflow;
  outer: Frame | undefined;
}

export interface Box {
  element: Element;
  frame: Frame | undefined;
  /** The index after the last box inside this one. */
  end: number;
}

/** A text node, as lines in the viewport's terms. */
export interface Run {
  node: Node;
  element: Element;
  frame: Frame | undefined;
  lines: Edges[];
}

const { ELEMENT_NODE, TEXT_NODE } = Node;
const OPAQUE = new Set(["svg", "math", "select", "textarea", "script", "style", "head", "video", "canvas", "iframe", "object"]);

const { getter, firstChild, nextSibling, nodeType, localName, textOf } = core;
const [left, top, right, bottom] = (["left", "top", "right", "bottom"] as const).map((name) => getter(DOMRectReadOnly, name));
const SIZES = ["clientWidth", "clientHeight", "scrollWidth", "scrollHeight"] as const;
const [clientWidth, clientHeight, scrollWidth, scrollHeight] = SIZES.map((name) => getter(Element, name));
const rectCount = getter(DOMRectList, "length");
const { item } = DOMRectList.prototype;
const { getBoundingClientRect } = Element.prototype;
const { getClientRects, selectNodeContents } = Range.prototype;

function edges(rect: DOMRect): Edges {
  return { left: left(rect), top: top(rect), right: right(rect), bottom: bottom(rect) };
}

export function edgesOf(element: Element): Edges {
  return edges(getBoundingClientRect.call(element));
}

export class Survey {
  readonly boxes: Box[] = [];
  readonly runs: Run[] = [];
  private readonly range = document.createRange();

  constructor() {
    if (document.documentElement) this.visit(document.documentElement, undefined);
  }

  private visit(element: Element, outer: Frame | undefined): void {
    const width = clientWidth(element);
    if (!width && !core.isRendered(element) && !core.isBoxless(element)) return;
    const box = { element, frame: outer, end: 0 };
    this.boxes.push(box);
    const tag = localName(element);
    if (!OPAQUE.has(tag)) {
      const spills = scrollWidth(element) > width + 1 || scrollHeight(element) > clientHeight(element) + 1;
      const frame = (spills && frameOf(element, outer)) || outer;
      if (tag === "slot" || tag === "details") for (const child of shownChildren(element)) this.visitChild(child, element, frame);
      else for (let child = firstChild(core.shadowOf(element) ?? element); child; child = nextSibling(child)) this.visitChild(child, element, frame);
    }
    box.end = this.boxes.length;
  }

  private visitChild(node: Node, element: Element, frame: Frame | undefined): void {
    const type = nodeType(node);
    if (type === ELEMENT_NODE) return this.visit(node as Element, frame);
    if (type !== TEXT_NODE || !/\S/.test(textOf(node as Text))) return;
    selectNodeContents.call(this.range, node);
    const rects = getClientRects.call(this.range);
    const lines = [];
    for (let i = 0, count = rectCount(rects); i < count; i++) lines.push(edges(item.call(rects, i)!));
    if (lines.length) this.runs.push({ node, element, frame, lines });
  }
}

/** The content of closed details still has boxes. */
function shownChildren(element: Element): Iterable<Node> {
  return element.matches("details:not([open])") ? element.querySelectorAll(":scope > summary") : core.childrenOf(element);
}

function frameOf(element: Element, outer: Frame | undefined): Frame | undefined {
  const { x, y } = overflowOf(element);
  return x === "visible" && y === "visible" ? undefined : { ...edgesOf(element), element, x, y, outer };
}

/** Gives the band that a line's letters fill. Its whole box also touches the next line's, where lines are set tight. */
export function inkOf({ left, top, right, bottom }: Edges): Edges {
  const margin = (bottom - top) / 4;
  return { left, right, top: top + margin, bottom: bottom - margin };
}

/** Whether a text is there for a person to read. */
export function isReadable(element: Element): boolean {
  return !element.closest('[aria-hidden="true"], [inert]') && core.isVisible(element);
}
