// The layout faults at the present width.
import { analyse } from "./cascade";
import { requireSheets } from "./css-sheets";
import { clippedText } from "./layout-clipped";
import { sidewaysOverflow } from "./layout-overflow";
import { overlaps } from "./layout-overlap";
import { Survey } from "./layout-survey";

const MAX_PER_KIND = 3;
const MAX_EXAMINED = 30;
const MAX_TRANSITION_MS = 600;

function after(ms: number): Promise<void> {
  return new Promise((done) => setTimeout(done, ms));
}

/** Lets the page's resize handlers run, and the transitions that the new width began end. */
async function adapted(): Promise<void> {
  for (let i = 0; i < 2; i++) await core.nextFrame();
  const transitions = document.getAnimations().filter((animation) => animation instanceof CSSTransition);
  await Promise.race([Promise.allSettled(transitions.map((transition) => transition.finished)), after(MAX_TRANSITION_MS)]);
}

export async function layoutFaults() {
  await adapted();
  return analyse((cascade) => {
    requireSheets();
    const survey = new Survey();
    let more = false;
    const faults = [sidewaysOverflow, overlaps, clippedText].flatMap((check) => {
      const found = check(survey).take(MAX_EXAMINED).toArray();
      // Cards in a list all break in the same way.
      const alike = [...Map.groupBy(found, ({ element }) => `${element.localName} ${element.getAttribute("class") ?? element.id}`).values()];
      more ||= alike.length > MAX_PER_KIND || found.length === MAX_EXAMINED;
      return alike.slice(0, MAX_PER_KIND).map(([{ kind, element, problem, explain }, ...others]) => ({
        kind,
        element: core.describe(element),
        problem: problem(),
        alike: others.length,
        ...explain(cascade),
      }));
    });
    return { faults, more };
  });
}

export function view() {
  return { size: { width: innerWidth, height: innerHeight }, scroll: { left: scrollX, top: scrollY } };
}

export async function scrollBack(to: ScrollToOptions): Promise<void> {
  if (to.left || to.top) await adapted();
  if (scrollX !== to.left || scrollY !== to.top) scrollTo({ ...to, behavior: "instant" });
}
