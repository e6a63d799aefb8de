// Tells the driver's sandbox which elements have a handler for clicks. Asking that of every
// element would slow a snapshot, so Firefox is asked to name those whose listeners change.
import { FRAMEWORKS } from "./frameworks/index";
import { handlersOn, type Changes } from "./handlers";
import { observe, onStop, quietly } from "./lifetime";

interface Realm {
  readonly isSandbox: boolean;
  readonly globalObject: object;
  getInfo(): { sandbox?: string; context: BrowsingContext };
  executeInRealmWithBindings(...args: unknown[]): unknown;
}

declare global {
  interface Modules {
    "chrome://remote/content/shared/Realm.sys.mjs": { WindowRealm: { prototype: Realm } };
  }
  interface Interfaces {
    nsIEventListenerChange: InterfaceId<{ target: Partial<Node> }>;
  }
  interface ComponentUtils {
    cloneInto<T>(value: T, scope: object, options: { wrapReflectors: boolean }): T;
    exportFunction(fn: (...args: never[]) => unknown, scope: object, options: { defineAs: string }): void;
  }
  interface ChromeUtilities {
    idleDispatch(work: () => void, options: { timeout: number }): void;
    nondeterministicGetWeakSetKeys<T extends object>(set: WeakSet<T>): T[];
  }
}

/** See sandboxName in the webdriver package. */
const SANDBOX = "webdriver";
const CLICKS = ["click", "dblclick", "mousedown", "pointerdown"];

/** Has no entry for a document whose listeners may have come unseen. */
const changed = new WeakMap<Document, WeakSet<Element>>();
const unsorted: Changes[] = [];
const equipped = new WeakSet<Document | Realm>();

function sortChanges(): void {
  for (const changes of unsorted.splice(0)) {
    for (const { target } of changes.enumerate(Ci.nsIEventListenerChange)) {
      if (target.nodeType === 1) changed.get(target.ownerDocument!)?.add(target as Element);
    }
  }
}

function withListeners(root: Document | ShadowRoot): Element[] {
  return [...root.querySelectorAll("*")].flatMap((element) => {
    const shadow = (element as Element & { openOrClosedShadowRoot: ShadowRoot | null }).openOrClosedShadowRoot;
    return [...(Services.els.getListenerInfoFor(element).length ? [element] : []), ...(shadow ? withListeners(shadow) : [])];
  });
}

/** Gives the elements in scope that a node takes clicks for: itself, and those that it is a delegate of. */
function clickTargets(node: Element | Document, scope: Element): Element[] {
  const isDocument = node === scope.ownerDocument;
  const keepers = isDocument ? FRAMEWORKS.flatMap((framework) => framework.keepers?.(scope) ?? []) : [];
  const delegated = (selector: string) => {
    try {
      return [...(scope.contains(node) ? node : scope).querySelectorAll(selector)];
    } catch {
      return []; // a selector of jQuery's own
    }
  };
  const targets = handlersOn(node, CLICKS).flatMap(({ selector }) => (selector ? delegated(selector) : isDocument ? [] : [node as Element]));
  return [...targets, ...keepers.filter((element) => handlersOn(element, CLICKS).length)];
}

/** See webdriver/page/listeners.ts. Both functions give the sandbox only elements of its own document. */
function equip(sandbox: object, document: Document): void {
  const give = <Args extends never[]>(defineAs: string, find: (...args: Args) => Element[]) => {
    const given = (...args: Args) => {
      let found: Element[] = [];
      quietly(() => (found = find(...args).filter((element) => element.ownerDocument === document)));
      return Cu.cloneInto(found, sandbox, { wrapReflectors: true });
    };
    Cu.exportFunction(given, sandbox, { defineAs });
  };
  // A page that returns from the back-forward cache has a new sandbox, which must hear of all again.
  if (equipped.has(document)) changed.delete(document);
  equipped.add(document);
  give("inspectorTakeListeners", () => {
    sortChanges();
    const known = changed.get(document);
    changed.set(document, new WeakSet());
    return known ? ChromeUtils.nondeterministicGetWeakSetKeys(known) : withListeners(document);
  });
  give("inspectorClickTargets", clickTargets);
}

export function offerClickTargets(): void {
  const hear = (changes: Changes) => {
    if (unsorted.push(changes) === 1) ChromeUtils.idleDispatch(() => quietly(sortChanges), { timeout: 5000 });
  };
  Services.els.addListenerChangeListener(hear);
  onStop(() => Services.els.removeListenerChangeListener(hear));
  observe<Document>("document-element-inserted", (document) => changed.has(document) || changed.set(document, new WeakSet()));

  const { prototype } = ChromeUtils.importESModule("chrome://remote/content/shared/Realm.sys.mjs", { global: "shared" }).WindowRealm;
  const execute = prototype.executeInRealmWithBindings;
  prototype.executeInRealmWithBindings = function (...args) {
    if (this.isSandbox && !equipped.has(this)) {
      equipped.add(this);
      quietly(() => {
        const { sandbox, context } = this.getInfo();
        if (sandbox === SANDBOX) equip(this.globalObject, context.docShell!.domWindow.document);
      });
    }
    return execute.apply(this, args);
  };
  onStop(() => (prototype.executeInRealmWithBindings = execute));
}
