// Runs axe-core, which is loaded just before this script. Each frame is examined
// by itself, and the outermost one then judges all the results together.
import type Axe from "axe-core";
import { elementsOf, withinPart, type Internals } from "./accessibility-part";

const axe = (window as unknown as { axe: Internals }).axe;

// Results travel through Go, so axe has no reason to listen to the page's messages.
axe.frameMessenger({ open: () => undefined, post: () => false });
axe.configure({ noHtml: true });

// Preloading would send requests. Frames that cannot be examined are reported by Go.
const OPTIONS: Axe.RunOptions = { preload: false, rules: { "frame-tested": { enabled: false } } };
/** A frame in a part of a page would be blamed for lacking what the rest of the page has. */
const OPTIONS_IN_PART = { ...OPTIONS, rules: { ...OPTIONS.rules, "landmark-one-main": { enabled: false }, "page-has-heading-one": { enabled: false } } };
/** A document of up to this many elements is indexed whole, whatever part is examined. */
const MAX_INDEXED = 2000;
/** axe tells these apart by their true ancestry, which is too slow to give for all. */
const NEEDS_ANCESTRY = "h1, h2, h3, h4, h5, h6, [role~=heading], iframe, frame";

/** Some of axe's steps take time that grows with the square of an element's siblings. */
const STEP_BUDGET_MS = 4000;

/** How long each step has worked in the last examination. */
const spent = new Map<string, number>();

type Step = (...args: unknown[]) => unknown;

/** axe cannot be interrupted, so a step that is out of time gives no verdict on its remaining elements. */
function budgeted(id: string, step: Step): Step {
  return function (this: unknown, ...args) {
    const before = spent.get(id) ?? 0;
    if (before > STEP_BUDGET_MS) return undefined;
    const start = Date.now();
    const verdict = step.apply(this, args);
    spent.set(id, before + Date.now() - start);
    return verdict;
  };
}

const { rules, checks } = (axe as unknown as { _audit: { rules: { id: string; matches: Step }[]; checks: Record<string, { evaluate: Step; after?: Step }> } })._audit;
/** The elements to judge, if not all in the scope. */
let wanted: Set<unknown> | undefined;
for (const rule of rules) {
  const matches = budgeted(rule.id, rule.matches);
  rule.matches = (element, ...rest) => (!wanted || wanted.has(element)) && matches.call(rule, element, ...rest);
}
// A check with an `after` step needs the data of every element.
for (const [id, check] of Object.entries(checks)) if (!check.after) check.evaluate = budgeted(id, check.evaluate);

/** The elements of the last examination. Results name one by its frame's number and its index here. */
let examined: Element[] = [];
let partial: Axe.PartialResult | undefined;

function serializeNodes(frame: number): void {
  const indexes = new Map<Element, number>();
  examined = [];
  axe.utils.nodeSerializer.update({
    toSpec(node) {
      const element = node.element;
      if (!indexes.has(element)) indexes.set(element, examined.push(element) - 1);
      const name = `${frame} ${indexes.get(element)}`;
      return { selector: [name], ancestry: element.matches(NEEDS_ANCESTRY) ? node.ancestry : [name], nodeIndexes: node.nodeIndexes, xpath: [], source: "" };
    },
    mergeSpecs: axe.utils.DqElement.mergeSpecs,
  });
}

/** Shows closed shadow roots to axe. The page does not see what the sandbox adds to an element. */
function openShadowRoots(shadows: ShadowRoot[]): void {
  for (const root of shadows) if (!root.host.shadowRoot) Object.defineProperty(root.host, "shadowRoot", { value: root, configurable: true });
}

let listed: { all: Element[]; inScope: Element[]; shadows: ShadowRoot[] } | undefined;

/** Lists and counts the elements. Go calls this first, which also makes it look for closed shadow roots. */
export function size(scope: Element | null): number {
  const shadows = core.allRoots().filter((root) => root instanceof ShadowRoot);
  const all = elementsOf(document.documentElement, shadows);
  listed = { all, shadows, inScope: scope ? elementsOf(scope, shadows) : all };
  return listed.inScope.length;
}

export function rootRef(): string {
  return core.refOf(document.documentElement);
}

/** Examines `count` elements of the scope, after the first `skip`. */
export async function examine(scope: Element | null, frame: number, inherited: (Axe.ContextObject & { page: boolean }) | null, skip: number, count: number) {
  const { all, inScope, shadows } = listed!;
  const part = inScope.slice(skip, skip + count);
  listed = undefined;
  wanted = part.length < inScope.length ? new Set(part) : undefined;
  openShadowRoots(shadows);
  serializeNodes(frame);
  spent.clear();
  const context = inherited ?? scope ?? document;
  let contexts: Axe.FrameContext[] = [];
  const findFrames = () => {
    if (part.some((element) => element.matches("iframe, frame"))) contexts = axe.utils.getFrameContexts(context);
    axe.teardown();
  };
  const run = () => axe.runPartial(context, inherited?.page === false ? OPTIONS_IN_PART : OPTIONS);
  if (part.length < all.length && all.length > MAX_INDEXED) {
    partial = await withinPart(axe, { part, all, shadows }, findFrames, run);
  } else {
    findFrames();
    partial = await run();
  }
  const frames = partial.frames.map(({ selector }, i) => {
    const element = examined[Number(String(selector[0]).split(" ")[1])];
    if (wanted && !wanted.has(element)) return null;
    return { ref: core.refOf(element), description: core.describe(element), context: { ...contexts[i].frameContext, ...(skip > 0 && { page: false }) } };
  });
  wanted = undefined;
  const outOfTime = [...spent].filter(([, ms]) => ms > STEP_BUDGET_MS).map(([id]) => id);
  return { frames, outOfTime, partial: inherited && partial };
}

type Checked = Pick<Axe.NodeResult, "any" | "all" | "none"> & { node: Axe.DqElement };
type Judged = Pick<Axe.Result, "id" | "help" | "impact"> & { violations: Checked[]; incomplete: Checked[] };

function locate({ node, any, all, none }: Checked) {
  const [frame, index] = String(node.selector.at(-1)).split(" ").map(Number);
  // A rule's alternatives are many and say little, unless there is only one.
  const messages = [...all, ...none, ...(any.length === 1 ? any : [])].map((check) => check.message);
  return { frame, index, detail: core.truncate(core.squash(messages.join(". ")), 300) };
}

export async function judge(inner: (Axe.PartialResult | null)[], nodesPerRule: number) {
  const reporter = (results: unknown, _options: unknown, resolve: (results: unknown) => void) => resolve(results);
  const partials = [partial ?? null, ...inner];
  partial = undefined;
  const judged = (await axe.finishRun(partials, { ...OPTIONS, reporter: reporter as never })) as unknown as Judged[];
  return {
    violations: judged
      .filter(({ violations }) => violations.length)
      .map(({ id, help, impact, violations }) => ({ rule: id, help, impact, count: violations.length, nodes: violations.slice(0, nodesPerRule).map(locate) })),
    undecided: Object.fromEntries(judged.filter(({ incomplete }) => incomplete.length).map(({ id, incomplete }) => [id, incomplete.length])),
  };
}

export function describe(indexes: number[]): string[] {
  const descriptions = indexes.map((index) => core.describe(examined[index]));
  examined = [];
  return descriptions;
}
