// Roles, names and states, as Firefox gives them to assistive technology.
import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { css, firstChild, matches, nextSibling, rootOf, styleOf, textOf } from "./direct";
import { editorText } from "./editor-text";
import { devToolAround } from "./frameworks";
import { refOf } from "./refs";
import { remembered } from "./remember";
import { quote, squash, truncate } from "./strings";
import { childrenOf, contains, isText, nearest, parentOf } from "./tree";

const NAMED_BY_CONTENT = "button link tab option menuitem menuitemcheckbox menuitemradio treeitem checkbox radio switch".split(" ");
export const FIELD_ROLES = new Set("textbox searchbox combobox listbox spinbutton slider checkbox radio switch".split(" "));
const CONTROL_ROLES = new Set([...NAMED_BY_CONTENT, ...FIELD_ROLES]);

export function isEditingHost(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role && role !== "document") return role;
  if (element instanceof HTMLInputElement) return element.type === "file" || element.type === "color" ? "button" : "textbox";
  return isEditingHost(element) ? "textbox" : "";
}

export function isControlRole(role: string): boolean {
  return CONTROL_ROLES.has(role);
}

export function isControl(element: Element): boolean {
  return isControlRole(roleOf(element));
}

const labelsByControl = remembered((root: Document | ShadowRoot) => Map.groupBy(root.querySelectorAll("label"), (label): Element | null => label.control));

/** Stands in for `labels`, which walks the whole document for each control. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  return labelsByControl(rootOf(element)).get(element) ?? [];
}

// The name library reads `labels`. Only this sandbox sees the replacement.
for (const kind of [HTMLInputElement, HTMLButtonElement, HTMLSelectElement, HTMLTextAreaElement]) {
  Object.defineProperty(kind.prototype, "labels", {
    configurable: true,
    get(this: Element) {
      return labelsOf(this);
    },
  });
}

export function hasAuthoredName(element: Element): boolean {
  return matches(element, "[aria-label], [aria-labelledby]");
}

/** Gives the accessible name. A caller that has seen all of the content to be plain text passes it, which spares most of the work. */
export function nameOf(element: Element, role = roleOf(element), plainContent?: string): string {
  const byContent = NAMED_BY_CONTENT.includes(role);
  if (hasAuthoredName(element)) return computedName(element, role);
  const [label] = role === "link" ? [] : labelsOf(element);
  const content = byContent && !label && (plainContent ?? (element.firstElementChild ? "" : squash(element.textContent)));
  if (content) return casedAs(element, content);
  const name = computedName(element, role);
  if (label) return casedAs(label, name);
  const cased = byContent ? casedAs(element, name) : name;
  return cased !== name && squash(shadowText(element, role)) === name ? cased : name;
}

/** Gives words that are sure to be in a field's name, in some letter case, or "" if none are plain to see. */
export function partOfName(field: Element): string {
  const isNamedByLabel = matches(field, "input, select, textarea") && !isButtonInput(field) && !hasAuthoredName(field);
  const [label] = isNamedByLabel ? labelsOf(field) : [];
  if (!label || hasAuthoredName(label) || matches(label, "[role], [hidden], [aria-hidden]") || !label.checkVisibility({ visibilityProperty: true })) return "";
  for (let node = firstChild(label); node; node = nextSibling(node)) {
    const words = isText(node) && squash(textOf(node));
    if (words) return words;
  }
  return "";
}

function casedAs(source: Element, text: string): string {
  const transform = css(styleOf(source), "text-transform");
  if (transform === "capitalize") return text.replace(/(?<=^| )\p{Ll}/gu, (letter) => letter.toUpperCase());
  return transform === "uppercase" ? text.toUpperCase() : transform === "lowercase" ? text.toLowerCase() : text;
}

// The name library puts a space between generated content and the text beside it. This marks that space for removal.
const GLUE = "\ufdd3";

function styleWithGlue(element: Element, pseudo?: string | null): CSSStyleDeclaration {
  const style = getComputedStyle(element, pseudo);
  if (!pseudo || !/^".+"$/.test(style.content)) return style;
  const text = style.content.slice(1, -1);
  const glued = pseudo === "::before" ? text.replace(/\S$/, "$&" + GLUE) : text.replace(/^\S/, GLUE + "$&");
  return { getPropertyValue: () => `"${glued}"` } as unknown as CSSStyleDeclaration;
}

/**
 * Whether a part of an element stays out of its name. Firefox names a tree item without its group. We also
 * take in only one nested level of the same role, or each of many levels would repeat all those below it.
 */
function isNamedApart(part: Element, element: Element, role: string): boolean {
  const own = part === element ? "" : getRole(part);
  if (!own || own !== role) return own === "group" && role === "treeitem";
  let outer = parentOf(part);
  while (outer && getRole(outer) !== role) outer = parentOf(outer);
  return outer !== null && outer !== element && contains(element, outer);
}

const UNSEEN_STYLE = { getPropertyValue: () => "none" } as unknown as CSSStyleDeclaration;

function computedName(element: Element, role: string): string {
  const styleOfPart = (part: Element, pseudo?: string | null) => (!pseudo && isNamedApart(part, element, role) ? UNSEEN_STYLE : styleWithGlue(part, pseudo));
  const name = computeAccessibleName(element, { computedStyleSupportsPseudoElements: true, getComputedStyle: styleOfPart });
  return (
    squash(name.replace(/ ?\ufdd3 ?/g, "")) ||
    // The library gives a hidden control no name, though a person sees its label.
    squash(labelsOf(element).map((label) => label.innerText).join(" ")) ||
    element.getAttribute("placeholder")?.trim() ||
    (NAMED_BY_CONTENT.includes(role) ? squash(shadowText(element, role)) : "")
  );
}

/** The name library does not look into shadow roots. */
function shadowText(element: Element, role: string): string {
  const textIn = (node: Node): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
    if (getComputedStyle(node).display === "none" || node.ariaHidden === "true" || isNamedApart(node, element, role)) return "";
    return node.ariaLabel ?? [...childrenOf(node)].map(textIn).join("");
  };
  return textIn(element);
}

export function isDisabled(element: Element): boolean {
  return matches(element, ":disabled") || element.closest('[aria-disabled="true"]') !== null;
}

export function isToggle(element: Element): element is HTMLInputElement & { type: "checkbox" | "radio" } {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

export function isButtonInput(element: Element): element is HTMLInputElement & { type: "button" | "submit" | "reset" | "image" } {
  return element instanceof HTMLInputElement && /^(button|submit|reset|image)$/.test(element.type);
}

export function isChecked(element: Element): boolean {
  return (isToggle(element) && element.checked) || (element.ariaChecked ?? element.ariaPressed) === "true";
}

/** Gives what a field holds, unmasked. */
export function valueOf(element: Element): string {
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, (option) => option.label).join(", ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) {
    if (element.files) return Array.from(element.files, (file) => file.name).join(", ");
    return isToggle(element) || isButtonInput(element) ? "" : element.value;
  }
  if (isEditingHost(element)) return editorText(element as HTMLElement);
  return element.ariaValueText ?? element.ariaValueNow ?? "";
}

function cssName(element: Element): string {
  const classes = [...element.classList].slice(0, 2).map((name) => "." + name);
  return truncate(element.localName + (element.id ? "#" + element.id : classes.join("")), 60);
}

/** Names an element for a reply: `button "Save" @e3`, or `div#banner "We use cookies" @e4`. */
export function describe(element: Element): string {
  const role = roleOf(element);
  const control = isControlRole(role) || role === "radiogroup";
  const devTool = !control && devToolAround(element);
  if (devTool) return `${devTool} ${refOf(element)}`;
  const name = control ? nameOf(element, role) : element.ariaLabel || (element as HTMLElement).innerText || "";
  const shown = truncate(squash(name.slice(0, 400)), 60);
  return [control ? role : cssName(element), shown && quote(shown), refOf(element)].filter(Boolean).join(" ");
}

export const closestControl = nearest(isControl);
