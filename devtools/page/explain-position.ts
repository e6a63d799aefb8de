// Positioning and sizes that something else defeats.
import { winners } from "./cascade-trace";
import { overflowOf } from "./explain-boxes";
import type { Cause, Subject } from "./explain-hidden";

function whyNotSticking(subject: Subject): Cause | undefined {
  const { element } = subject;
  const style = getComputedStyle(element);
  const isVertical = style.top !== "auto" || style.bottom !== "auto";
  if (!isVertical && style.left === "auto" && style.right === "auto") {
    return { text: "position: sticky does nothing without top, bottom, left or right", styles: subject.styles(element, ["position"]) };
  }
  const [, parent, ...outer] = core.containingBlocks(element);
  const room = (at: Element) => (isVertical ? at.scrollHeight - at.clientHeight : at.scrollWidth - at.clientWidth);
  const scroller = [parent, ...outer].find((at) => at && overflowOf(at).y !== "visible" && /auto|scroll|hidden/.test(getComputedStyle(at).overflow));
  if (scroller && room(scroller) <= 1 && room(core.viewportScroller()) > 1) {
    const styles = subject.setAmong(scroller, ["overflow-x", "overflow-y"]);
    return { text: `it does not stick to the page: it sticks within ${subject.name(scroller)}, whose overflow makes it a scroller (overflow: clip does not)`, styles };
  }
  if (!isVertical || !parent || parent === scroller || element.matches("th, td") || parent.clientHeight - element.getBoundingClientRect().height > 1) return undefined;
  const isStretched = /flex|grid/.test(getComputedStyle(parent).display) && parent.childElementCount > 1;
  const why = isStretched ? `it is stretched to the height of ${subject.name(parent)} (align-self: start would end that)` : `${subject.name(parent)} is no taller than it`;
  return { text: `it has no room to stick: ${why}`, styles: isStretched ? subject.setAmong(parent, ["display", "align-items"]) : [] };
}

function whyNotFixed(subject: Subject): Cause | undefined {
  const holder = core.containingBlocks(subject.element).at(1);
  const property = holder && holder !== document.documentElement && core.containment(getComputedStyle(holder));
  return property ? { text: `it is fixed to ${subject.name(holder)}, not to the viewport, because of that one's ${property}`, styles: subject.styles(holder, [property]) } : undefined;
}

function whyNoPercentHeight(subject: Subject): Cause | undefined {
  const declared = (at: Element) => winners(subject.cascade, at).find(({ name }) => name === "height")?.value ?? "auto";
  if (document.compatMode === "BackCompat") return undefined; // which looks further up for a height
  for (const [i, at] of core.containingBlocks(subject.element).entries()) {
    const [height, holder] = [declared(at), core.parentOf(at)];
    // Each of these has a height from its own layout.
    if (core.isOutOfFlow(getComputedStyle(at)) || getComputedStyle(at).aspectRatio !== "auto" || (holder && /flex|grid|table/.test(getComputedStyle(holder).display))) break;
    if (height.endsWith("%")) continue;
    if (i === 0 || height !== "auto") break;
    return { text: `its height in percent does nothing: ${subject.name(at)} has height: auto`, styles: subject.styles(subject.element, ["height"]) };
  }
  return undefined;
}

function whyNoEllipsis(subject: Subject): Cause | undefined {
  const { element } = subject;
  if (getComputedStyle(element).textOverflow !== "ellipsis" || element.scrollWidth > element.clientWidth) return undefined;
  const item = subject.chain.find((at) => {
    const [{ minWidth, overflowX }, holder] = [getComputedStyle(at), core.parentOf(at)];
    return minWidth === "auto" && overflowX === "visible" && holder && /flex|grid/.test(getComputedStyle(holder).display) && holder.scrollWidth > holder.clientWidth;
  });
  return item && { text: `it gets no ellipsis: ${subject.name(item)} is a flex or grid item with min-width: auto, and so does not shrink (min-width: 0 would)`, styles: [] };
}

function whyNotScrolledTo(subject: Subject): Cause | undefined {
  const lock = core.scrollLock();
  const { top, bottom } = subject.element.getBoundingClientRect();
  return lock && (top < 0 || bottom > innerHeight) ? { text: "a person cannot scroll the page", styles: subject.styles(lock, ["overflow-y"]) } : undefined;
}

export function whyMisplaced(subject: Subject): Cause[] {
  const { position } = getComputedStyle(subject.element);
  const defeated = position === "sticky" ? whyNotSticking(subject) : position === "fixed" ? whyNotFixed(subject) : undefined;
  const quirks = document.compatMode === "BackCompat" && { text: "the page has no doctype, and so is in quirks mode, where tables inherit no font and heights differ", styles: [] };
  return [defeated, whyNoPercentHeight(subject), whyNoEllipsis(subject), whyNotScrolledTo(subject), quirks].filter((cause) => !!cause);
}
