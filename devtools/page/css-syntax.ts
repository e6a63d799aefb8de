// Reading selectors and declarations as Firefox serialises them.

const QUOTED = String.raw`\\[^]|"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'`;
const NESTING = new RegExp(String.raw`${QUOTED}|[()[\]{};]`, "g");
const ANCHOR = new RegExp(String.raw`${QUOTED}|&|:scope(?![\w-])`, "g");
const SIMPLE = /(?:::?|[.#])?(?:[\w-]|[^\0-\x7f]|\\[\da-f]{1,6} ?|\\[^])+|[^]/y;

/** Gives the index after the bracket that closes the one at `open`. */
export function endOfGroup(text: string, open: number): number {
  NESTING.lastIndex = open;
  for (let depth = 0, token; (token = NESTING.exec(text)); ) {
    if ("([{".includes(token[0])) depth++;
    else if (")]}".includes(token[0]) && --depth === 0) return NESTING.lastIndex;
  }
  return text.length;
}

/** Gives what stands in the brackets of a token such as `:not(.a)`. */
export function argumentOf(token: string): string {
  return token.includes("(") ? token.slice(token.indexOf("(") + 1, -1) : "";
}

/** One selector of a list, as simple selectors and combinators. */
export type Selector = string[];

export function parseSelectors(list: string): Selector[] {
  const selectors: Selector[] = [[]];
  for (let at = 0; at < list.length; ) {
    SIMPLE.lastIndex = at;
    SIMPLE.test(list);
    let end = SIMPLE.lastIndex;
    if (list[at] === "[") end = endOfGroup(list, at);
    else if (list[end] === "(") end = endOfGroup(list, end);
    const [token, current] = [list.slice(at, end), selectors[selectors.length - 1]];
    if (token === ",") selectors.push([]);
    else if (token !== " " || current.length) current.push(token);
    at = end;
  }
  return selectors;
}

export function isCombinator(token: string): boolean {
  return token.length === 1 && " >+~".includes(token);
}

export function replaceAnchor(selector: string, anchor: "&" | ":scope", by: string): string {
  return selector.replace(ANCHOR, (token) => (token === anchor ? by : token));
}

export function hasAnchor(selector: string, anchor: "&" | ":scope"): boolean {
  return replaceAnchor(selector, anchor, "") !== selector;
}

const [ID, CLASS, TYPE] = [2 ** 20, 2 ** 10, 1];

export function specificity(selector: Selector): number {
  const highest = (list: string) => (list ? Math.max(...parseSelectors(list).map(specificity)) : 0);
  const weigh = (token: string): number => {
    if (token[0] === "#") return ID;
    if (token[0] === "." || token[0] === "[") return CLASS;
    if (token[0] !== ":") return isCombinator(token) || "*|&".includes(token) ? 0 : TYPE;
    if (token.startsWith(":where(")) return 0;
    if (/^:(is|not|has)\(/.test(token)) return highest(argumentOf(token));
    if (token.startsWith(":host(")) return CLASS + highest(argumentOf(token));
    if (token.startsWith("::slotted(")) return TYPE + highest(argumentOf(token));
    if (token.startsWith(":nth-")) return CLASS + highest(/ of (.*)\)$/s.exec(token)?.[1] ?? "");
    return token[1] === ":" ? TYPE : CLASS;
  };
  return selector.reduce((sum, token) => sum + weigh(token), 0);
}

export const ANY_KEY = "*";

/** Gives one thing that an element must have for the selector to match: an id, class, attribute or tag, or "&". */
export function keyOf(selector: Selector): string {
  const subject = selector.slice(selector.findLastIndex(isCombinator) + 1);
  if (subject.some((token) => /^(::part|::slotted|\|)/.test(token))) return ANY_KEY;
  const key =
    subject.find((token) => token[0] === "#" || token[0] === ".") ??
    subject.map((token) => /^\[[\w-]+(?=[\]=~^$*])/.exec(token)?.[0]).find(Boolean) ??
    subject.find((token) => /^([\w-]+|&)$/.test(token));
  return key?.toLowerCase() ?? ANY_KEY;
}

/** Lists every key under which a selector that matches the element may be filed. */
export function keysOf(element: Element): Set<string> {
  const keys = [ANY_KEY, element.localName];
  for (const name of element.getAttributeNames()) {
    keys.push("[" + name);
    if (name === "id") keys.push("#" + CSS.escape(element.id));
    if (name === "class") keys.push(...element.getAttribute(name)!.split(/[ \t\n\r\f]+/).map((word) => "." + CSS.escape(word)));
  }
  return new Set(keys.map((key) => key.toLowerCase()));
}

export interface Declaration {
  name: string;
  value: string;
  important: boolean;
}

export function parseDeclarations(cssText: string): Declaration[] {
  const declarations = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of cssText.matchAll(new RegExp(NESTING.source, "g"))) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    else if (token === ";" && depth === 0) {
      const colon = cssText.indexOf(": ", start);
      const written = cssText.slice(colon + 2, index);
      const important = written.endsWith("!important");
      const value = (important ? written.slice(0, -"!important".length) : written).trim();
      declarations.push({ name: cssText.slice(start, colon).trim(), value, important });
      start = index + 1;
    }
  }
  return declarations;
}
