// Choosing among options: native selects, and ARIA combo boxes, list boxes and radio groups.
import { describe, isChecked, nameOf, valueOf } from "./aria";
import { announceChange } from "./fields";
import { obstacle } from "./pointer";
import { refOf } from "./refs";
import { Failure } from "./runtime";
import { focusInView } from "./scroll";
import { bestMatches, listed, quote, squash } from "./strings";
import { ancestry, focusedElement, queryAll, queryRendered } from "./tree";
import { isVisible, whyInvisible } from "./visibility";

const MAX_OPTIONS_LISTED = 50;

function nativeOption(select: HTMLSelectElement, value: string): HTMLOptionElement | undefined {
  const options = [...select.options];
  return (
    options.find((option) => option.label === squash(value)) ??
    options.find((option) => option.value === value) ??
    (/^\d+$/.test(value) ? options[Number(value)] : undefined) ??
    bestMatches(options, (option) => option.label, value, true)[0]
  );
}

/** Gives the indexes of the options that the value names: by text, by value, or by index. */
export function planChoice(select: HTMLSelectElement, value: string): number[] {
  // A styled stand-in may hide the select, but a select in a hidden part of the page cannot be used.
  const reason = whyInvisible(select);
  if (reason && !(select.parentElement && isVisible(select.parentElement))) throw obstacle(select, `is not visible: ${reason}`);
  const names = select.multiple && !nativeOption(select, value) ? value.split(",").map(squash).filter(Boolean) : [value];
  return names.map((name) => {
    const option = nativeOption(select, name);
    if (option && !option.matches(":disabled")) return option.index;
    const offered = listed([...select.options].filter((other) => !other.matches(":disabled")), (other) => quote(other.label), MAX_OPTIONS_LISTED);
    throw new Failure("invalid", option ? "has that option disabled. It offers these" : "has no such option. It offers these", offered);
  });
}

export function chooseOption(select: HTMLSelectElement, indexes: number[], append: boolean): string {
  const before = valueOf(select);
  focusInView(select);
  if (!append || !select.multiple) select.selectedIndex = -1;
  for (const index of indexes) select.options[index].selected = true;
  const choice = valueOf(select);
  if (choice !== before) announceChange(select);
  return choice;
}

function optionsOf(field: Element): Element[] {
  const OPTIONS = "[role=option], [role=radio], [role=menuitem], [role=treeitem], input[type=radio]";
  if (field.matches("[role=listbox], [role=radiogroup]")) return queryRendered(OPTIONS, field);
  const root = field.getRootNode() as Document | ShadowRoot;
  const ids = `${field.getAttribute("aria-controls") ?? ""} ${field.getAttribute("aria-owns") ?? ""}`.split(" ").filter(Boolean);
  const owned = ids.flatMap((id) => root.getElementById(id) ?? []).flatMap((popup) => queryRendered(OPTIONS, popup));
  return (owned.length ? owned : queryAll("[role=option]")).filter(isVisible);
}

/** Gives the input that narrows an open combo box: itself, or one that opening it has focused. */
export function searchBoxOf(field: Element): string {
  const box = field.matches(":read-write") ? field : focusedElement();
  const isSearch = box === field || box?.matches("input:read-write:is([role], [type=search], [aria-controls], [aria-autocomplete])");
  return box && isSearch && (box === field || field.ariaExpanded === "true") ? refOf(box) : "";
}

interface Offer {
  /** The option of that name. */
  ref?: string;
  /** Its name, or that of the only option that contains the value. */
  name?: string;
  isChosen?: boolean;
  offered: string;
}

export function optionFor(field: Element, value: string): Offer {
  const options = optionsOf(field);
  const name = (option: Element) => nameOf(option);
  const offered = listed(options, (option) => quote(name(option)), MAX_OPTIONS_LISTED);
  const exact = bestMatches(options, name, value, true)[0] ?? options.find((option) => option.getAttribute("value") === value);
  if (exact) return { ref: refOf(exact), name: name(exact), isChosen: isPicked(exact), offered };
  const [near, another] = bestMatches(options, name, value, false);
  return { name: near && !another ? name(near) : undefined, offered };
}

function isPicked(option: Element): boolean {
  return option.ariaSelected === "true" || isChecked(option);
}

/** Fails unless the field shows the choice. A widget may draw it beside its input, or as a chip. */
export function chosen(field: Element, choice: string): void {
  if (field.matches("[role=listbox], [role=radiogroup]")) {
    if (optionsOf(field).some((option) => isPicked(option) && nameOf(option) === choice)) return;
  } else if (field instanceof HTMLSelectElement) {
    if (valueOf(field) === choice) return;
  } else if (showsChoice(field, choice.toLowerCase())) return;
  throw new Failure("invalid", "did not keep the choice", `${describe(field)} value=${quote(valueOf(field))}`);
}

function showsChoice(field: Element, choice: string): boolean {
  // An option often says more than the field shows of it.
  const value = squash(valueOf(field)).toLowerCase();
  if (value && (value.includes(choice) || choice.includes(value))) return true;
  const isAlone = (box: Element) => box.querySelectorAll("[role=combobox], select, textarea").length <= 1;
  return ancestry(field).slice(0, 5).filter(isAlone).some((box) => {
    let text = squash((box as HTMLElement).innerText ?? "");
    for (const popup of box.querySelectorAll<HTMLElement>("[role=listbox]")) {
      if (popup.checkVisibility()) text = text.replace(squash(popup.innerText), "");
    }
    const shown = text.toLowerCase().trim();
    return shown.includes(choice) || (box === field && shown !== "" && choice.includes(shown));
  });
}

export function sliderValue(slider: Element): number {
  return Number(slider.ariaValueNow);
}
