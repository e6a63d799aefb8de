// Watching what an action changes, until the page is still.
import { changesIn, isSmall, missingFrom } from "./difference";
import { awaitsHydration } from "./frameworks";
import { Outline } from "./outline";
import { notePasswords } from "./secrets";
import { squash } from "./strings";
import { allRoots, ancestry, contains, pageRoot } from "./tree";
import { answer, awaitAnswer, noteStir } from "./unanswered";
import { animatedTo, isBlank } from "./visibility";

const USUAL_TIMING_BUFFER = 250;
const MAX_RECORDS = 200;
const FRAME_MS = 16;
const ANSWER_TIMEOUT_MS = 100;
const FADE_TIMEOUT_MS = 150;
const MOTION_TIMEOUT_MS = 600;

interface Watch {
  action: number;
  began: number;
  scope: Element;
  before: string[];
  after?: string[];
  transparent: Set<Element>;
  /** When the page first was still. */
  stillSince?: number;
  recordsElsewhere: MutationRecord[];
  unhydrated: boolean;
}

let current: Watch | undefined;
let observing = false;
let lastMutation = -Infinity;
let downloadRequested = false;

const observer = new MutationObserver(note);

function note(records: MutationRecord[]): void {
  if (records.length) noteStir();
  for (const record of records) {
    // Script-driven animation rewrites styles without end.
    if (record.attributeName !== "style") lastMutation = performance.now();
    if (!current || current.scope === pageRoot() || current.recordsElsewhere.length >= MAX_RECORDS) continue;
    const target = record.target instanceof Element ? record.target : record.target.parentElement;
    if (target && !contains(current.scope, target)) current.recordsElsewhere.push(record);
  }
}

function observe(root: Node): void {
  observing = true;
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

function scopeAround(target: Element | null): Element {
  if (isSmall(pageRoot())) return pageRoot();
  return (target && ancestry(target).findLast((at) => isSmall(at) && contains(pageRoot(), at))) ?? document.createElement("div");
}

function look(scope: Element): { lines: string[]; transparent: Set<Element> } {
  const { lines, transparent } = new Outline(scope);
  return { lines, transparent: new Set(transparent) };
}

/** Starts watching for an action, once. What changed since the last action is told with this one. */
export function watch(target: Element | null, action: number): void {
  if (current?.action === action) return;
  const scope = scopeAround(target);
  const last = current?.scope === scope && current.after ? { lines: current.after, transparent: current.transparent } : look(scope);
  current = { action, began: performance.now(), scope, before: last.lines, transparent: last.transparent, recordsElsewhere: [], unhydrated: awaitsHydration() };
  downloadRequested = false;
  awaitAnswer(target);
  observe(document);
  allRoots(scope).slice(1).forEach(observe);
}

/** Starts watching a new document. Not while it is parsed, which would make a record of every node. */
export function watchLoading(): void {
  const start = () => {
    observe(document);
    lastMutation = performance.now();
  };
  if (document.readyState === "loading") document.addEventListener("readystatechange", start, { once: true });
  else start();
}

/** A whole snapshot has told everything so far. */
export function forgetChanges(): void {
  current = undefined;
  observing = false;
  observer.disconnect();
}

// A download from a blob: URL makes no request, so nothing else would hold the action until it begins.
globalThis.navigation?.addEventListener("navigate", (event) => {
  if (event.downloadRequest !== null) downloadRequested = true;
});

export function timersRun(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

interface Settled {
  /** Milliseconds still to wait for quiet; the rest is absent unless it is 0. */
  wait: number;
  url?: string;
  title?: string;
  changes?: string[];
  downloadRequested?: boolean;
  blank?: boolean;
  stirred?: boolean;
  clicked?: string;
  /** The page has not hydrated, or had not when the action began. */
  unhydrated?: boolean;
}

function isForScript(request: PerformanceResourceTiming): boolean {
  return /^(fetch|xmlhttprequest|script)$/.test(request.initiatorType);
}

/** Firefox tells Go of an answer before the page has it. A request's timing is filed when it has. */
function awaitsAnswer(url: string, since: number): boolean {
  const timing = performance.getEntriesByName(url).at(-1);
  return !(timing && timing.startTime >= since) && performance.getEntriesByType("resource").length < USUAL_TIMING_BUFFER;
}

export function settled(action: number, quietMs: number, answered: string): Settled {
  if (!observing) {
    observe(document);
    lastMutation = performance.now();
  }
  note(observer.takeRecords());
  if (answered && awaitsAnswer(answered, current?.action === action ? current.began : 0)) lastMutation = performance.now();
  const lastRequest = (performance.getEntriesByType("resource") as PerformanceResourceTiming[]).findLast(isForScript);
  const lastAnswer = lastRequest?.responseEnd ?? 0;
  const wait = Math.min(quietMs, Math.ceil(Math.max(lastMutation, lastAnswer) + quietMs - performance.now()));
  if (wait > 0) return { wait };
  notePasswords();
  let changes: string[] = [];
  if (current?.action === action) {
    const now = look(current.scope);
    if (isAboutToShow(current, now.lines, now.transparent, lastRequest)) return { wait: FRAME_MS };
    Object.assign(current, { after: now.lines, transparent: now.transparent });
    changes = changesIn(current.before, now.lines, current.recordsElsewhere);
  }
  const unhydrated = current?.action === action ? current.unhydrated : awaitsHydration();
  return { wait: 0, unhydrated, url: location.href, title: document.title, changes, downloadRequested, blank: current?.action !== action && isBlank(), ...(current?.action === action ? answer() : { stirred: true }) };
}

/**
 * A toast or a pop-up comes transparent, and begins to fade in a few frames later. A dialog may
 * wait for its backdrop, and a list for the dropped item to glide into place. An
 * API's answer may take a moment to be drawn.
 */
function isAboutToShow(watch: Watch, lines: string[], transparent: Set<Element>, request?: PerformanceResourceTiming): boolean {
  const waited = performance.now() - (watch.stillSince ??= performance.now());
  const isFixed = (element: Element) => getComputedStyle(element).position === "fixed";
  const isOverPage = (element: Element) => isFixed(element) || (getComputedStyle(element).position === "absolute" && (element as HTMLElement).offsetParent === document.body);
  const isNewMessage = (element: Element) => !watch.transparent.has(element) && squash(element.textContent) && ancestry(element).some(isOverPage);
  if (waited < FADE_TIMEOUT_MS && [...transparent].some(isNewMessage)) return true;
  const isAnswer = request && request.startTime > watch.began && /^(fetch|xmlhttprequest)$/.test(request.initiatorType);
  const isFresh = isAnswer && performance.now() - request.responseEnd < ANSWER_TIMEOUT_MS;
  const arriving = animatedTo(document, (last) => last.opacity !== "0" && ("opacity" in last || "transform" in last));
  return waited < MOTION_TIMEOUT_MS && (isFresh || arriving.some(isFixed)) && !missingFrom(watch.before, lines).length;
}

/** Tells history entries of this document apart, and watches for what moving between them changes. */
export function historyEntry(action: number): string {
  watch(null, action);
  return `${location.href} ${globalThis.navigation?.currentEntry?.id}`;
}
