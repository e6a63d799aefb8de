// Runs axe-core, which is loaded just before this script. Each frame is examined
// by itself, and the outermost one then judges all the results together.
import type Axe from "axe-core";

const axe = (window as unknown as { axe: typeof Axe }).axe;

// Results travel through Go, so axe has no reason to listen to the page's messages.
axe.frameMessenger({ open: () => undefined, post: () => false });
axe.configure({ noHtml: true });

// Preloading would send requests. Frames that cannot be examined are reported by Go.
const OPTIONS: Axe.RunOptions = { preload: false, rules: { "frame-tested": { enabled: false } } };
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
for (const rule of rules) rule.matches = budgeted(rule.id, rule.matches);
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
function openShadowRoots(): void {
  for (const root of core.allRoots()) {
    if (root instanceof ShadowRoot && !root.host.shadowRoot) Object.defineProperty(root.host, "shadowRoot", { value: root, configurable: true });
  }
}

/** Counts the elements to examine. Go calls this first, which also makes it look for closed shadow roots. */
export function size(scope: Element | null) {
  const count = (root: Document | Element) => core.allRoots(root).reduce((sum, inner) => sum + inner.querySelectorAll("*").length, 0);
  return { inScope: count(scope ?? document), inDocument: count(document) };
}

export async function examine(scope: Element | null, frame: number, inherited: Axe.ContextObject | null) {
  openShadowRoots();
  serializeNodes(frame);
  spent.clear();
  const context = inherited ?? scope ?? document;
  const hasFrames = core.queryAll("iframe, frame", scope ?? document).length > 0 || scope?.matches("iframe, frame");
  const contexts = hasFrames ? axe.utils.getFrameContexts(context) : [];
  axe.teardown();
  partial = await axe.runPartial(context, OPTIONS);
  const frames = partial.frames.map(({ selector }, i) => {
    const element = examined[Number(String(selector[0]).split(" ")[1])];
    return { ref: core.refOf(element), description: core.describe(element), context: contexts[i].frameContext };
  });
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
