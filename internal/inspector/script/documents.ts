// The documents of this process that are watched, and the way to report about one.
import { observe, onStop, quietly } from "./lifetime";
import { REPORT, SCOPE, type Place, type Report, type Scope } from "./messages";
import { preview } from "./preview";

export interface Watched {
  window: Window;
  /** The inner window's id. */
  id: number;
  /** Set for a document that had a life before its tab was named. */
  isAdopted: boolean;
}

/** Begins to watch a document, and may return the way to end that. */
type Watcher = (document: Watched) => (() => void) | void;

const watchers: Watcher[] = [];
const watched = new Map<number, { place: Place; endings: (() => void)[] }>();

/** Has watcher called for each watched document, before its scripts run if it is new. */
export function onDocument(watcher: Watcher): void {
  watchers.push(watcher);
}

export function isWatched(id: unknown): id is number {
  return watched.has(id as number);
}

/** Sends an event about a watched document. */
export function report(id: number, event: string, body: object): void {
  const place = watched.get(id)?.place;
  if (place) Services.cpmm.sendAsyncMessage(REPORT, { ...place, event, body } satisfies Report);
}

export function currentScope(): Scope {
  return (Services.cpmm.sharedData.get(SCOPE) as Scope | undefined) ?? { capturing: false, tabs: [] };
}

function isInScope({ capturing, tabs }: Scope, tab: number): boolean {
  return capturing && (!tabs || tabs.includes(tab));
}

function begin(window: Window, isNew: boolean): void {
  const context = window.browsingContext;
  const id = window.windowGlobalChild?.innerWindowId;
  const scope = currentScope();
  if (!context?.isContent || !id || watched.has(id) || !isInScope(scope, context.browserId)) return;
  const { isSystemPrincipal, isAddonOrExpandedAddonPrincipal } = window.document.nodePrincipal;
  if (isSystemPrincipal || isAddonOrExpandedAddonPrincipal) return;
  const endings: (() => void)[] = [];
  watched.set(id, { place: { context: context.id, tab: context.browserId }, endings });
  for (const watcher of watchers) {
    quietly(() => {
      const ending = watcher({ window, id, isAdopted: !isNew && !!scope.tabs });
      if (ending) endings.push(ending);
    });
  }
}

function end(id: number): void {
  watched.get(id)?.endings.forEach(quietly);
  watched.delete(id);
}

function followScope(): void {
  const scope = currentScope();
  for (const [id, { place }] of watched) if (!isInScope(scope, place.tab)) end(id);
  for (const root of Services.ww.getWindowEnumerator()) {
    for (const { docShell } of root.browsingContext?.getAllBrowsingContextsInSubtree() ?? []) if (docShell) begin(docShell.domWindow, false);
  }
}

export function watchDocuments(): void {
  observe<Window>("content-document-global-created", (window) => begin(window, true));
  // A page that returns from the back-forward cache may have been stored while it was not watched.
  observe<Document>("content-page-shown", ({ defaultView }) => defaultView && begin(defaultView, true));
  observe<Supports>("inner-window-destroyed", (id) => end(id.QueryInterface(Ci.nsISupportsPRUint64).data));
  const changed = (event: Event) => (event as Event & { changedKeys: string[] }).changedKeys.includes(SCOPE) && quietly(followScope);
  Services.cpmm.sharedData.addEventListener("change", changed);
  onStop(() => {
    Services.cpmm.sharedData.removeEventListener("change", changed);
    [...watched.keys()].forEach(end);
  });
  followScope();
}

/** Fails unless the inspector works in this process. */
export function check(window: Window): void {
  if (preview(new (window as Window & typeof globalThis).Array(1, 2)).text !== "[1, 2]") throw new Error("this Firefox's debugger has changed");
}
