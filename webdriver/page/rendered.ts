// A copy of what is rendered, as HTML that needs no styles to be read.
import { attribute } from "./read";
import { childrenOf, pageRoot } from "./tree";
import { isLegible, isTransparent, isTuckedAway } from "./visibility";

const KEPT_ATTRIBUTES = ["href", "src", "alt", "title", "class", "id", "role", "colspan", "rowspan", "start"];
const DROPPED = /^(script|style|template|noscript|iframe|svg|input|select|textarea|object|embed)$/;
const BLOCKS = /^(div|p|section|article|h[1-6]|ul|ol|li|table|thead|tbody|tr)$/;
/** Unclosed tags nest deeper than Go's parser accepts. Below this, an element that holds others leaves only its content. */
const MAX_DEPTH = 200;

/** Gives the HTML of what is rendered: without hidden parts, with shadow content and absolute URLs. */
export function html(element: Element | null): string {
  const scratch = document.implementation.createHTMLDocument(document.title);
  const copy = (node: Element, into: Element, depth: number): void => {
    const tag = node.localName;
    if (DROPPED.test(tag)) return;
    const style = getComputedStyle(node);
    const display = style.display;
    const boxless = display === "contents";
    if (!boxless && !node.checkVisibility()) return;
    const isConcealed = !boxless && (isTransparent(node, style) || (display !== "inline" && isTuckedAway(node, style)));
    const legible = !isConcealed && style.visibility === "visible" && isLegible(node, style, display !== "inline");
    const twin = depth > MAX_DEPTH && node.firstElementChild ? into : twinOf(node, display, scratch);
    // Text on either side of a box must not run together, whatever the tag.
    const standsApart = !BLOCKS.test(twin === into ? "" : tag) && (tag === "button" || !(boxless || display.startsWith("inline"))) && !node.closest("pre");
    if (standsApart && into.firstChild) into.append(" ");
    for (const child of isConcealed ? [] : childrenOf(node)) {
      if (child instanceof Element) copy(child, twin, depth + 1);
      else if (child instanceof Text && legible) twin.append(child.data);
    }
    // A cell keeps its column, whatever it shows.
    if (twin !== into && (legible || twin.firstElementChild || display === "table-cell")) into.append(twin);
    if (standsApart && display !== "table-cell") into.append(" ");
  };
  copy(element ?? pageRoot(), scratch.body, 0);
  return scratch.documentElement.outerHTML;
}

function twinOf(element: Element, display: string, scratch: Document): Element {
  const tag = element.localName;
  const isPlain = /^[a-z][a-z\d]*$/.test(tag) && tag !== "body" && display !== "contents";
  const twin = scratch.createElement(isPlain ? tag : display === "block" ? "div" : "span");
  for (const name of element.hasAttributes() ? KEPT_ATTRIBUTES : []) {
    if (element.hasAttribute(name)) twin.setAttribute(name, attribute(element, name));
  }
  return twin;
}
