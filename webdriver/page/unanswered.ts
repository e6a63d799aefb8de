// Notices a click after which the page shows no sign of life.
import { hitTest } from "./hit";
import { refOf } from "./refs";
import { ancestry, focusedElement } from "./tree";

/** A click on these may have an effect that leaves the DOM as it is. */
const SELF_ACTING =
  "input:not([type=button], [type=submit], [type=image]), select, textarea, label, summary, :read-write, canvas, video, audio, embed, object, [popovertarget], [commandfor]";

let stirred = false;
let click: { x: number; y: number } | undefined;
let around: Element[] = [];
let scrolled = "";
let focused: Element | null = null;

const scrollPositions = () => around.map((at) => `${at.scrollLeft},${at.scrollTop}`).join();

export function noteStir(): void {
  stirred = true;
}

function noteClick(event: MouseEvent): void {
  if (event.isTrusted) click = event.detail === 1 && event.button === 0 ? { x: event.clientX, y: event.clientY } : undefined;
}

/** The target's own scrollers are compared by position, since the event of our scrolling to it comes late. */
function noteScroll({ target }: Event): void {
  if (target instanceof Element && !around.includes(target)) noteStir();
}

export function awaitAnswer(target: Element | null): void {
  [stirred, click, focused] = [false, undefined, focusedElement()];
  around = target ? ancestry(target) : [];
  scrolled = scrollPositions();
  addEventListener("click", noteClick, true);
  addEventListener("scroll", noteScroll, true);
}

/** Tells whether anything has happened here, and if not, what a click landed on. */
export function answer(): { stirred: boolean; clicked?: string } {
  removeEventListener("click", noteClick, true);
  removeEventListener("scroll", noteScroll, true);
  if (stirred || !click) return { stirred };
  const [hit, focus] = [hitTest(click.x, click.y), focusedElement()];
  const actsItself = (element: Element) => element.matches(SELF_ACTING);
  stirred = !hit || ancestry(hit).some(actsItself) || (!!focus && focus !== focused && actsItself(focus)) || scrollPositions() !== scrolled;
  return stirred || !hit ? { stirred } : { stirred, clicked: refOf(hit) };
}
