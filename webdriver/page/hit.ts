// What the pointer would land on.
import { contains, shadowOf } from "./tree";

/** Where in a box the pointer is tried, as shares of its size. */
export const SAMPLES = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85]];

export function hitTest(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit && contains(hit, inner); ) hit = inner;
  return hit;
}

/** Whether a click on `hit` counts as one on the element. */
export function reaches(hit: Element | null, element: Element): boolean {
  if (!hit) return false;
  if (contains(element, hit) || hit.closest("label")?.control === element) return true;
  // Text slotted into a component is hit as its host.
  return shadowOf(hit) !== undefined && contains(hit, element) && element.querySelector("slot") !== null && takesPointer(element);
}

export function takesPointer(element: Element): boolean {
  return getComputedStyle(element).pointerEvents !== "none";
}
