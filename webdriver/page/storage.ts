import { Failure } from "./answers";

type Area = "local" | "session";

function using<T>(area: Area, use: (storage: Storage) => T): T {
  try {
    return use(area === "local" ? localStorage : sessionStorage);
  } catch (thrown) {
    const isFull = (thrown as DOMException).name === "QuotaExceededError";
    throw new Failure("invalid", isFull ? "The page's storage is full" : "This page has no storage. Open an http or https page first");
  }
}

export function readStorage(area: Area): Record<string, string> {
  return using(area, (storage) => {
    // key(i) takes time in proportion to i. Object.keys leaves out the keys that are named like an inherited property.
    const inherited = [Storage.prototype, Object.prototype].flatMap((prototype) => Object.getOwnPropertyNames(prototype));
    const entries = [...Object.keys(storage), ...inherited].map((key) => [key, storage.getItem(key)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== null));
  });
}

export function writeStorage(area: Area, items: { name: string; value: string }[]): void {
  using(area, (storage) => items.forEach(({ name, value }) => storage.setItem(name, value)));
}

export function clearStorage(area: Area, key: string): void {
  using(area, (storage) => (key ? storage.removeItem(key) : storage.clear()));
}
