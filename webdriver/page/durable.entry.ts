// Selectors that find an element again after a reload, which a ref does not.
import type { Target } from "./selectors";

const MAX_NAME_LENGTH = 80;
const SMALL_PAGE = 1000; // elements
const TELLING_ATTRIBUTES = ["data-testid", "data-test", "data-cy", "id", "name", "title", "href"];
/** Frameworks number their ids anew at each render or build. */
const GENERATED_ID = /[:«]|^_r_|\d{3}|^(ember|mui-|radix-|react-|headlessui-)/;

function finds(target: Target, element: Element): boolean {
  try {
    return core.resolve(target) === element;
  } catch (thrown) {
    if (thrown instanceof core.Failure) return false;
    throw thrown;
  }
}

function isSmallPage(): boolean {
  return document.getElementsByTagName("*").length <= SMALL_PAGE;
}

/** Searching shadow roots means visiting every element, so a large page is searched only if it shows signs of any. */
function query(css: string, near: Element): Iterable<Element> {
  const hasComponents = () => document.evaluate("boolean(//*[contains(local-name(), '-')])", document).booleanValue;
  return isSmallPage() || near.getRootNode() !== document || hasComponents() ? core.queryAll(css) : document.querySelectorAll(css);
}

/**
 * Whether another shown element of its kind has its name. The resolver would say so too,
 * but it works out every name on the page, which takes longer than the action.
 */
function hasNamesake(element: Element, name: string, css: string, isOfKind: (other: Element) => boolean): boolean {
  const word = name.match(/[\p{L}\p{N}]+/gu)?.reduce((longest, next) => (next.length > longest.length ? next : longest)) ?? "";
  const telltale = element.outerHTML.includes(word) ? word : "";
  const namedFromOutside = new Set(document.querySelectorAll("input, select, textarea, [aria-labelledby]"));
  for (const other of query(css, element)) {
    const mayMatch = other.outerHTML.includes(telltale) || namedFromOutside.has(other) || other.getRootNode() !== document || core.shadowOf(other);
    if (other !== element && mayMatch && isOfKind(other) && core.nameOf(other) === name && core.isPresented(other)) return true;
  }
  return false;
}

function byMeaning(element: Element): Target | undefined {
  const role = core.roleOf(element);
  if (!core.isControl(element) && role !== "heading" && !element.ariaLabel) return undefined;
  const value = core.nameOf(element, role);
  if (!value || value.length > MAX_NAME_LENGTH) return undefined;
  const isUnique = (target: Target, css: string, isOfKind: (other: Element) => boolean) =>
    core.isPresented(element) ? !hasNamesake(element, value, css, isOfKind) : finds(target, element);
  const label: Target = { kind: "label", value, exact: true };
  if (core.isLabelled(element) && !/^(button|link)$/.test(role) && isUnique(label, core.LABELLED, core.isLabelled)) return label;
  const named: Target = { kind: "role", role, value };
  const tags = role === "link" ? "a, area, [role~=link]" : `${CSS.escape(element.localName)}, ${core.LABELLED}, button, summary, option, h1, h2, h3, h4, h5, h6`;
  return role && isUnique(named, tags, (other) => core.roleOf(other) === role) ? named : undefined;
}

function byText(element: Element): Target | undefined {
  if (core.isControl(element) || !isSmallPage()) return undefined;
  const text: Target = { kind: "text", value: core.squash(element.textContent), exact: true };
  return text.value && text.value.length <= MAX_NAME_LENGTH && finds(text, element) ? text : undefined;
}

function isOnlyMatch(css: string, element: Element): boolean {
  const root = element.getRootNode() as Document | ShadowRoot;
  const matches = root === document ? root.querySelectorAll(css) : core.queryAll(css);
  return matches.length === 1 && matches[0] === element;
}

function cssString(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/[\0-\x1f]/g, (control) => CSS.escape(control))}"`;
}

function byAttribute(element: Element): string | undefined {
  for (const name of TELLING_ATTRIBUTES) {
    const value = element.getAttribute(name);
    if (!value || value.length > MAX_NAME_LENGTH || (name === "id" && GENERATED_ID.test(value))) continue;
    const css = name === "id" ? "#" + CSS.escape(value) : `${CSS.escape(element.localName)}[${name}=${cssString(value)}]`;
    if (isOnlyMatch(css, element)) return css;
  }
  return undefined;
}

function stepTo(element: Element): string {
  const tag = CSS.escape(element.localName);
  if (element.matches(":only-of-type")) return tag;
  let place = 1;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling) if (at.localName === element.localName) place++;
  return `${tag}:nth-of-type(${place})`;
}

/** Gives the way down from the nearest ancestor that can be named. */
function byPlace(element: Element): string | undefined {
  const steps = [stepTo(element)];
  for (let at = element.parentElement; at && at !== document.documentElement; at = at.parentElement) {
    const anchor = byAttribute(at);
    steps.unshift(anchor ?? stepTo(at));
    if (anchor) break;
  }
  const css = steps.join(" > ");
  return isOnlyMatch(css, element) ? css : undefined;
}

export function durable(element: Element): Target | undefined {
  const css = (value?: string): Target | undefined => (value ? { kind: "css", value } : undefined);
  return byMeaning(element) ?? css(byAttribute(element)) ?? byText(element) ?? css(byPlace(element));
}

export function focusedPurpose() {
  return core.purposeOf(core.focusedElement() ?? document.documentElement);
}
