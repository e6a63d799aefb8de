import { nameOf } from "./aria";

const MASKED = "[masked]";
/** A longer label is a sentence, which may only mention a secret. */
const MAX_KEY_LENGTH = 32;
const MAY_HOLD_TOKEN = "textarea, input:not([type=email], [type=search], [type=radio], [type=checkbox], [type=button], [type=submit], [type=reset], [type=file])";

let hiding = false;
const found = new Set<string>();
let named: { key: string; value: string }[] = [];
// A "show password" button changes the type, but not what the field holds.
const passwordFields = new WeakSet<Element>();

export function hideSecrets(on: boolean): void {
  hiding = on;
}

export function isPasswordField(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  // A combo box claims to be a password only to keep the browser's suggestions away.
  const claimsToBe = /-password$/i.test(element.getAttribute("autocomplete") ?? "") && element.role !== "combobox";
  if (element.type === "password" || claimsToBe) passwordFields.add(element);
  return passwordFields.has(element);
}

/** Gives a field's value as it may be shown. A password goes to Go apart, to be masked wherever else it turns up. */
export function shownValue(field: Element, value: string): string {
  if (!hiding || !value) return value;
  if (!isPasswordField(field)) {
    if (/^\S{6,4096}$/.test(value) && field.matches(MAY_HOLD_TOKEN)) named.push(...keysOf(field).map((key) => ({ key, value })));
    return value;
  }
  found.add(value);
  return MASKED;
}

/** Gives what a field is called. Go judges by that whether it holds a token. */
function keysOf(field: Element): string[] {
  const label = nameOf(field).replace(/\(.*/, ""); // as in "API token (required)"
  const keys = [field.getAttribute("name"), field.id, field.getAttribute("autocomplete"), label];
  return keys.flatMap((key) => key?.trim() || []).filter((key) => key.length <= MAX_KEY_LENGTH);
}

export function notePasswords(): void {
  for (const field of document.querySelectorAll<HTMLInputElement>("input[type=password]")) shownValue(field, field.value);
}

export function takeSecrets() {
  const secrets = { passwords: [...found], named };
  found.clear();
  named = [];
  return secrets;
}
