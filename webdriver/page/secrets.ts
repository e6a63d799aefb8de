import { nameOf } from "./aria";
import { queryAll } from "./tree";

const MASKED = "[masked]";
/** A longer label is a sentence, which may only mention a secret. */
const MAX_KEY_LENGTH = 32;
const MAY_HOLD_TOKEN = "textarea, input:not([type=email], [type=url], [type=range], [type=date], [autocomplete~=postal-code i], [type=search], [type=radio], [type=checkbox], [type=button], [type=submit], [type=reset], [type=file])";
const SECRET_BY_MARKUP = "input[type=password], [autocomplete~=one-time-code i], [autocomplete~=cc-number i], [autocomplete~=cc-csc i]";
/** Ends the name of a field whose value is secret whatever it looks like. A "password hint" is not. */
const SECRET_NAME = new RegExp(
  "(^| )(pass ?(word|phrase|code)|passwd|pwd|passwort|kennwort|mot de passe|contraseña|senha|pin|[th]?otp|cv[cv]|csc|ssn|" +
    "(card|cc|social security) ?(number|num|no)|(credit|debit) ?card|private key|(seed|recovery) phrase|" +
    "(security|verification|authentication|authenticator|one time|two factor|m?fa|otp|cv[cv]|sms|login|access|recovery|backup|digit) code)" +
    "( (again|confirm|confirmation|repeat|input|field))?$",
);
const MAY_NAME_TOKEN = /(key|token|secret|password)\W*$/i;

let hiding = false;
const found = new Set<string>();
let hasNotedCells = false;
let named: { key: string; value: string }[] = [];
// A "show password" button changes the type, but not what the field holds.
const passwordFields = new WeakSet<Element>();

export function hideSecrets(on: boolean): void {
  hiding = on;
  hasNotedCells = false;
}

export function isPasswordField(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  // A combo box claims to be a password only to keep the browser's suggestions away.
  const claimsToBe = /-password$/i.test(element.getAttribute("autocomplete") ?? "") && element.role !== "combobox";
  if (element.type === "password" || claimsToBe) passwordFields.add(element);
  return passwordFields.has(element);
}

/** Whether a field holds a password, a one-time code, or the numbers of a card or a person. */
export function isSecretField(field: Element, keys = keysOf(field)): boolean {
  return isPasswordField(field) || field.matches(SECRET_BY_MARKUP) || keys.some((key) => SECRET_NAME.test(wordsOf(key)));
}

function wordsOf(key: string): string {
  return key.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/\P{L}+/gu, " ").trim().toLowerCase();
}

/** Gives a field's value as it may be shown. A secret goes to Go apart, to be masked wherever else it turns up. */
export function shownValue(field: Element, value: string): string {
  if (!hiding || !value) return value;
  const keys = keysOf(field);
  if (!isSecretField(field, keys)) {
    if (/^\S{6,4096}$/.test(value)) named.push(...keys.filter((key) => key.length <= MAX_KEY_LENGTH).map((key) => ({ key, value })));
    return value;
  }
  found.add(value);
  return MASKED;
}

/** Gives what a field is called. Go judges by that whether it holds a token. */
function keysOf(field: Element): string[] {
  if (!field.matches(MAY_HOLD_TOKEN)) return [];
  const label = nameOf(field).replace(/\(.*/, ""); // as in "API token (required)"
  const keys = [field.getAttribute("name"), field.id, field.getAttribute("autocomplete"), label];
  return keys.flatMap((key) => key?.trim() || []);
}

export function notePasswords(): void {
  for (const field of document.querySelectorAll<HTMLInputElement>("input[type=password]")) shownValue(field, field.value);
}

/** Tells Go of the tokens that a heading names: beside or below it in a table, or after it in a definition list. */
export function noteLabelledCells(): void {
  if (!hiding || hasNotedCells) return;
  hasNotedCells = true;
  for (const heading of document.querySelectorAll("th, dt")) {
    const key = heading.textContent.trim();
    if (key.length > MAX_KEY_LENGTH || !MAY_NAME_TOKEN.test(key)) continue;
    for (const cell of cellsUnder(heading)) {
      const value = /^\s*([!-~]{16,4096})(\s|$)/.exec((cell?.querySelector("code") ?? cell)?.textContent ?? "")?.[1];
      if (value) named.push({ key, value });
    }
  }
}

function cellsUnder(heading: Element): (Element | null)[] {
  const next = heading.nextElementSibling;
  if (!(heading instanceof HTMLTableCellElement) || next?.localName === "td") return [next];
  const [top, ...rows] = heading.closest("table")?.rows ?? [];
  return top === heading.parentElement ? rows.map((row) => row.cells.item(heading.cellIndex)) : [];
}

/** Masks the values that the secret fields below an element have in its markup. A short one could not be found there later. */
export function shownMarkup(root: Element, markup: string): string {
  if (!hiding) return markup;
  noteLabelledCells();
  for (const field of [root, ...root.querySelectorAll("input, textarea")]) {
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) continue;
    shownValue(field, field.value);
    const shown = shownValue(field, field.defaultValue);
    if (shown === field.defaultValue) continue;
    const twin = field.cloneNode() as typeof field;
    twin.defaultValue = shown;
    markup = markup.replaceAll(field.outerHTML, () => twin.outerHTML);
  }
  return markup;
}

/** Lists what the secret fields hold, in every document that this one's scripts can reach. */
export function heldSecrets(): string[] {
  noteLabelledCells();
  const inside = (root: Document): string[] =>
    (queryAll("input, textarea, iframe, frame", root) as (HTMLInputElement | HTMLIFrameElement)[]).flatMap((element) => {
      if ("contentDocument" in element) return element.contentDocument ? inside(element.contentDocument) : [];
      return [...new Set([element.value, element.defaultValue])].filter((value) => shownValue(element, value) !== value);
    });
  let outermost: Window = window;
  while (outermost.frameElement) outermost = outermost.parent;
  return inside(outermost.document);
}

export function takeSecrets() {
  const secrets = { passwords: [...found], named };
  found.clear();
  named = [];
  return secrets;
}
