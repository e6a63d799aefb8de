const MASKED = "[masked]";

let hiding = false;
const found = new Set<string>();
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
  if (!hiding || !value || !isPasswordField(field)) return value;
  found.add(value);
  return MASKED;
}

export function notePasswords(): void {
  for (const field of document.querySelectorAll<HTMLInputElement>("input[type=password]")) shownValue(field, field.value);
}

export function takeSecrets(): string[] {
  const secrets = [...found];
  found.clear();
  return secrets;
}
