// Elements are numbered within their document; Go turns these numbers into refs
// that are unique across documents.

export const documentId = Array.from(crypto.getRandomValues(new Uint32Array(2))).join("-");

const numbers = new WeakMap<Element, number>();
const elements: WeakRef<Element>[] = [];

/** Opens a ref in a string. It and its partner are Unicode noncharacters. */
export const REF_START = "\ufdd0";
const REF_END = "\ufdd1";

/** Gives the element's ref, in a form that Go rewrites to "@e12" wherever it occurs in an answer. */
export function refOf(element: Element): string {
  let number = numbers.get(element);
  if (number === undefined) {
    number = elements.push(new WeakRef(element)) - 1;
    numbers.set(element, number);
  }
  return REF_START + number + REF_END;
}

export function refCount(): number {
  return elements.length;
}

export function elementOf(inDocument: string, number: number): Element | undefined {
  const element = inDocument === documentId ? elements[number]?.deref() : undefined;
  return element?.isConnected ? element : undefined;
}
