// Whether a key was left for the browser to act on.

let pressed: KeyboardEvent | undefined;

function note(event: KeyboardEvent): void {
  if (event.isTrusted) pressed = event;
}

export function watchKeys(): void {
  pressed = undefined;
  addEventListener("keydown", note, true);
}

/** Ends the watch. The last key down is the one that a chord's modifiers were held for. */
export function keyWasTaken(): boolean {
  removeEventListener("keydown", note, true);
  return pressed?.defaultPrevented ?? false;
}
