import { viewportScroller } from "./boxes";
import { hitTest } from "./hit";
import { ancestry } from "./tree";

/** Less than this below the viewport is decoration, or a rounding. */
const LEAST_HIDDEN_PX = 100;

/** Gives the element whose overflow the viewport takes. */
export function viewportOverflowSource(): Element {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" ? (document.body ?? root) : root;
}

/** Gives the element whose overflow keeps a person from the rest of the page. Behind a dialog or in an application's shell, that is meant. */
export function scrollLock(): Element | undefined {
  const [source, { scrollHeight, clientHeight }] = [viewportOverflowSource(), viewportScroller()];
  if (!/hidden|clip/.test(getComputedStyle(source).overflowY) || scrollHeight - clientHeight < LEAST_HIDDEN_PX) return undefined;
  const middle = hitTest(innerWidth / 2, innerHeight / 2);
  const isOwnLayer = (at: Element) => /fixed|absolute/.test(getComputedStyle(at).position) || /auto|scroll/.test(getComputedStyle(at).overflowY);
  return middle && ancestry(middle).some((at) => at !== source && isOwnLayer(at)) ? undefined : source;
}
