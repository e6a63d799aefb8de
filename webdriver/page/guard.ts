// The page can move between aiming and pressing. A press that lands on something else is swallowed whole.
import { describe } from "./aria";
import { hitTest, reaches } from "./hit";
import { obstacle } from "./obstacles";

const PRESS_EVENTS = ["pointerdown", "touchstart", "mousedown", "pointerup", "touchend", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const GUARD_LIFE_MS = 3000;

let guarded: { element: Element; since: number; hit?: Element | null; missed?: boolean } | undefined;

export function guard(element: Element): void {
  guarded = { element, since: performance.now() };
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, { capture: true, passive: false });
}

function checkPress(event: Event): void {
  if (!guarded || !event.isTrusted) return;
  if (guarded.missed === undefined) {
    if (!(event instanceof MouseEvent) || performance.now() - guarded.since > GUARD_LIFE_MS) return;
    guarded.hit = hitTest(event.clientX, event.clientY);
    guarded.missed = !reaches(guarded.hit, guarded.element);
  }
  if (!guarded.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Ends the guard, and fails if it swallowed the press. */
export function missed(): void {
  const press = guarded;
  guarded = undefined;
  for (const type of PRESS_EVENTS) removeEventListener(type, checkPress, true);
  if (!press?.missed) return;
  throw obstacle(press.element, "moved or was covered as the pointer arrived", press.hit ? `under the pointer: ${describe(press.hit)}` : "");
}
