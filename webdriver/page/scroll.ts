import { watch } from "./changes";
import { requireRendered, viewportScroller, type Point } from "./geometry";
import { hitTest } from "./pointer";
import { ancestry } from "./tree";

function scrolls(element: Element): boolean {
  const overflows = element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
  return overflows && (element === viewportScroller() || /auto|scroll/.test(getComputedStyle(element).overflow));
}

/**
 * Scrolls the element to the top (0), middle (0.5) or bottom (1) of all that
 * scrolls around it. scrollIntoView cannot be left to align it: where the end
 * of the page stops it short, Firefox 153 undoes every later scroll.
 */
export function bringIntoView(element: Element, alignment: number): void {
  element.scrollIntoView({ behavior: "instant", block: "nearest", inline: "nearest" });
  for (const at of ancestry(element)) {
    if (at !== element && scrolls(at)) {
      const box = element.getBoundingClientRect();
      const port = at === viewportScroller() ? { top: 0, left: 0 } : at.getBoundingClientRect();
      const top = box.top - port.top - (at.clientHeight - box.height) * alignment;
      const left = box.left - port.left - (at.clientWidth - box.width) / 2;
      at.scrollBy({ behavior: "instant", top, left: alignment === 0.5 ? 0 : left });
    }
    if (getComputedStyle(at).position === "fixed") return;
  }
}

/** An application shell keeps the page still and scrolls a pane in its middle. */
function mainScroller(): Element {
  const middle = scrolls(viewportScroller()) ? null : hitTest(innerWidth / 2, innerHeight / 2);
  return (middle && ancestry(middle).findLast(scrolls)) ?? viewportScroller();
}

/** Scrolls the page, scrolls inside an element that can, or else centres the element. */
export async function scroll(element: Element | null, action: number, to: Point, relative: boolean): Promise<Point & { maxY: number }> {
  const inside = element && scrolls(element) && (relative || to.x || to.y);
  const scroller = element && inside ? element : mainScroller();
  if (element) requireRendered(element);
  watch(element, action);
  if (element && !inside) bringIntoView(element, 0.5);
  else scroller[relative ? "scrollBy" : "scrollTo"]({ behavior: "instant", left: to.x, top: to.y });
  // Scroll events, which lazy and virtual lists wait for, come with the next frame.
  await new Promise((done) => {
    requestAnimationFrame(done);
    setTimeout(done, 100);
  });
  return { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop), maxY: scroller.scrollHeight - scroller.clientHeight };
}
