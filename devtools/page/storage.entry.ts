// IndexedDB, caches and service workers, as flat entries whose keys are paths.

type Kind = "indexeddb" | "cache" | "workers";

interface Entry {
  key: string;
  value: string;
  /** The value is our description, not something that the page stored. */
  described?: boolean;
}

/** How many records or responses are listed for each store or cache: in an overview, and when it is named. */
const OVERVIEW = 10;
const NAMED = 1000;
const MAX_VALUE_CHARS = 100_000;
/** A page's open transaction can hold a database for any time. */
const TIMEOUT_MS = 5000;

/** Whether path is at or below the wanted one. */
const isWithin = (path: string, wanted: string) => !wanted || `${path}/`.startsWith(`${wanted}/`);

function counted(count: number, noun: string, shown: number): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}${shown < count ? `, the first ${shown} listed` : ""}`;
}

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Gives JSON a form for what only the structured clone can hold. */
function plain(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || !value) return value;
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind === "Object" || kind === "Array") return value;
  if (kind === "Map" || kind === "Set") {
    // The page's iterators do not work in the sandbox.
    const pairs: [unknown, unknown][] = [];
    (value as Map<unknown, unknown>).forEach((item, key) => pairs.push([key, item]));
    return kind === "Map" ? Object.fromEntries(pairs.map(([key, item]) => [asText(key), item])) : pairs.map(([, item]) => item);
  }
  const size = (value as ArrayBuffer).byteLength ?? (value as Blob).size;
  return size === undefined ? `[${kind}]` : `[${kind}, ${size} bytes]`;
}

function asText(value: unknown): string {
  try {
    return core.truncate(typeof value === "string" ? value : (JSON.stringify(value, plain) ?? "undefined"), MAX_VALUE_CHARS);
  } catch {
    return "[a value that JSON cannot hold]";
  }
}

/** Visits each object store that is, holds or lies within the wanted path. */
async function eachStore(wanted: string, mode: IDBTransactionMode, use: (store: IDBObjectStore, path: string) => Promise<void>, onEmpty?: (name: string) => void) {
  for (const { name = "" } of await indexedDB.databases()) {
    if (!isWithin(name, wanted) && !isWithin(wanted, name)) continue;
    const opening = indexedDB.open(name);
    // The database has just been deleted, and must not be made again.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await result(opening);
    database.onversionchange = () => database.close();
    try {
      if (!database.objectStoreNames.length) onEmpty?.(name);
      for (const store of database.objectStoreNames) {
        const path = `${name}/${store}`;
        if (isWithin(path, wanted) || isWithin(wanted, path)) await use(database.transaction(store, mode).objectStore(store), path);
      }
    } finally {
      database.close();
    }
  }
}

/** Finds the key that is written as text: a string, a number or a list of those. */
async function findKey(store: IDBObjectStore, text: string): Promise<IDBValidKey | undefined> {
  try {
    return (await result(store.getKey(text))) ?? (await result(store.getKey(JSON.parse(text))));
  } catch {
    return undefined;
  }
}

async function readDatabases(wanted: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  const limit = wanted ? NAMED : OVERVIEW;
  const readStore = async (store: IDBObjectStore, path: string) => {
    if (!isWithin(path, wanted)) {
      const key = await findKey(store, wanted.slice(path.length + 1));
      if (key !== undefined) entries.push({ key: wanted, value: asText(await result(store.get(key))) });
      return;
    }
    const [count, keys, values] = await Promise.all([result(store.count()), result(store.getAllKeys(null, limit)), result(store.getAll(null, limit))]);
    entries.push({ key: path, value: counted(count, "record", limit), described: true });
    for (let i = 0; i < keys.length; i++) entries.push({ key: `${path}/${asText(keys[i])}`, value: asText(values[i]) });
  };
  await eachStore(wanted, "readonly", readStore, (name) => entries.push({ key: name, value: "no stores", described: true }));
  return entries;
}

/** Empties stores. Deleting a database would wait for the page to close it. */
async function clearDatabases(wanted: string): Promise<number> {
  let removed = 0;
  await eachStore(wanted, "readwrite", async (store, path) => {
    const committed = new Promise((resolve, reject) => {
      store.transaction.oncomplete = resolve;
      store.transaction.onabort = () => reject(store.transaction.error);
    });
    if (isWithin(path, wanted)) {
      removed += await result(store.count());
      store.clear();
    } else {
      const key = await findKey(store, wanted.slice(path.length + 1));
      if (key === undefined) return;
      removed++;
      store.delete(key);
    }
    await committed;
  });
  return removed;
}

async function eachCache(wanted: string, use: (name: string, cache: Cache, requests: Request[]) => Promise<void>) {
  for (const name of await caches.keys()) {
    if (wanted && wanted !== name && !wanted.startsWith(`${name}/`)) continue;
    const cache = await caches.open(name);
    await use(name, cache, [...(await cache.keys())].filter(({ url }) => !wanted || wanted === name || wanted === `${name}/${url}`));
  }
}

async function readCaches(wanted: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  const limit = wanted ? NAMED : OVERVIEW;
  await eachCache(wanted, async (name, cache, requests) => {
    if (isWithin(name, wanted)) entries.push({ key: name, value: counted(requests.length, "response", limit), described: true });
    const describe = async (request: Request): Promise<Entry> => {
      const response = await cache.match(request, { ignoreVary: true });
      const value = response?.status ? `${response.status} ${response.headers.get("content-type") ?? ""}`.trim() : "opaque";
      return { key: `${name}/${request.url}`, value, described: true };
    };
    entries.push(...(await Promise.all(requests.slice(0, limit).map(describe))));
  });
  return entries;
}

async function clearCaches(wanted: string): Promise<number> {
  let removed = 0;
  await eachCache(wanted, async (name, cache, requests) => {
    removed += requests.length;
    await (isWithin(name, wanted) ? caches.delete(name) : Promise.all(requests.map((request) => cache.delete(request, { ignoreVary: true }))));
  });
  return removed;
}

async function registrations(scope: string): Promise<ServiceWorkerRegistration[]> {
  return [...(await navigator.serviceWorker.getRegistrations())].filter((registration) => !scope || registration.scope === scope);
}

async function readWorkers(scope: string): Promise<Entry[]> {
  const describe = (worker: ServiceWorker) =>
    `${worker.scriptURL} ${worker.state === "installed" ? "waiting" : worker.state}${worker === navigator.serviceWorker.controller ? ", controls this page" : ""}`;
  return (await registrations(scope)).map(({ scope, active, waiting, installing }) => {
    const workers = [active, waiting, installing].filter((worker) => worker !== null);
    return { key: scope, value: workers.map(describe).join("; "), described: true };
  });
}

async function clearWorkers(scope: string): Promise<number> {
  const unregistered = await Promise.all((await registrations(scope)).map((registration) => registration.unregister()));
  return unregistered.filter(Boolean).length;
}

async function guarded<T>(kind: Kind, work: () => Promise<T>): Promise<T> {
  if (origin === "null") throw new core.Failure("invalid", "This page has no storage. Open an http or https page first");
  if (kind !== "indexeddb" && !isSecureContext) throw new core.Failure("invalid", "Only https and localhost pages have caches and service workers");
  const late = new core.Failure("not actionable", "The page is holding its storage in a transaction or an upgrade. Try again, or reload it");
  return Promise.race([work(), new Promise<never>((_, reject) => setTimeout(() => reject(late), TIMEOUT_MS))]);
}

export function read(kind: Kind, wanted: string): Promise<Entry[]> {
  return guarded(kind, () => ({ indexeddb: readDatabases, cache: readCaches, workers: readWorkers })[kind](wanted));
}

export function clear(kind: Kind, wanted: string): Promise<number> {
  return guarded(kind, () => ({ indexeddb: clearDatabases, cache: clearCaches, workers: clearWorkers })[kind](wanted));
}
