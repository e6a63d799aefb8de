// HTML5 drag and drop. Firefox starts no drag session for WebDriver's pointer, so the events are made here.
import { describe } from "./aria";
import type { Point } from "./boxes";
import { hitTest } from "./hit";
import { obstacle } from "./obstacles";
import { reachablePoint } from "./pointer";
import { bringIntoView } from "./scroll";
import { ancestry } from "./tree";

function draggableOf(element: Element): Element | undefined {
  return ancestry(element).find((at) => at instanceof HTMLElement && at.draggable);
}

/** Lists that reorder decide by which half of an item the pointer is in, so go a little past its middle. */
export function dropPoint(target: Element, from: Point): Point {
  if (!reachablePoint(target, null)) bringIntoView(target);
  const box = target.getBoundingClientRect();
  const past = (start: number, size: number, origin: number) => {
    const direction = origin < start ? 1 : origin > start + size ? -1 : 0;
    return Math.round(start + size / 2 + direction * Math.min(size / 4, 12));
  };
  const point = { x: past(box.left, box.width, from.x), y: past(box.top, box.height, from.y) };
  const found = hitTest(point.x, point.y) ? point : reachablePoint(target, null);
  if (!found) throw obstacle(target, "cannot be scrolled into view");
  return found;
}

/**
 * Returns false if the page follows the pointer instead. The button must be down
 * already, since libraries make an element draggable only then.
 */
export async function dragNatively(element: Element, target: Element, from: Point): Promise<boolean> {
  const source = draggableOf(element);
  if (!source) return false;
  const dataTransfer = new DataTransfer();
  const isCancelled = async (at: Element, type: string, { x, y }: Point) => {
    const event = new DragEvent(type, { dataTransfer, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true });
    at.dispatchEvent(event);
    await new Promise(requestAnimationFrame); // libraries finish each step in a timer
    return event.defaultPrevented;
  };
  if (await isCancelled(source, "dragstart", from)) return false;
  await isCancelled(source, "drag", from);
  const to = dropPoint(target, from);
  const under = () => hitTest(to.x, to.y) ?? target;
  await isCancelled(under(), "dragenter", to);
  const over = under();
  const accepted = await isCancelled(over, "dragover", to);
  await isCancelled(accepted ? under() : over, accepted ? "drop" : "dragleave", to);
  await isCancelled(source, "dragend", to);
  if (!accepted) throw obstacle(element, "was not dropped: the destination does not accept it", `destination: ${describe(target)}`);
  return true;
}
