// What keeps an action from an element, in words.
import { ElementFailure, type Failure, type Kind } from "./answers";
import { describe, isDisabled } from "./aria";
import { ancestry } from "./tree";
import { whyInvisible, type Hiding } from "./visibility";

export function obstacle(element: Element, problem: string, evidence = "", kind: Kind = "not actionable"): Failure {
  return new ElementFailure(kind, problem, [describe(element), evidence].filter(Boolean).join("\n"));
}

export function requireEnabled(element: Element): void {
  if (isDisabled(element)) throw obstacle(element, "is disabled");
  if (ancestry(element).some((at) => at.hasAttribute("inert"))) throw obstacle(element, "is inert");
}

const HIDING_WORDS: Record<Hiding, string> = {
  unrendered: "is not rendered",
  visibility: "has visibility: hidden",
  opacity: "has opacity: 0",
  filter: "has filter: opacity(0)",
  clip: "is clipped to nothing",
  "clip-path": "is clipped to nothing",
  collapsed: "is collapsed",
  "off page": "is off the page",
  empty: "has no size",
};

/** Says why the element is not visible, or "" if it is. */
export function invisibility(element: Element): string {
  const reason = whyInvisible(element);
  return reason ? `${reason.by === element ? "it" : "an ancestor"} ${HIDING_WORDS[reason.code]}` : "";
}

export function notVisible(element: Element): Failure {
  return obstacle(element, `is not visible: ${invisibility(element)}`);
}

export function requireRendered(element: Element): void {
  if (!element.getClientRects().length) throw notVisible(element);
}
