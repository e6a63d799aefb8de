// Filling an editor through its own select-all, paste and copy, which reach text that it has not drawn
// and set off no indenting or closing of brackets. The events are made here, so the clipboard is not touched.
import { ElementFailure } from "./answers";
import { describe } from "./aria";
import { drawsCode, drawsLines, editorText, hasCut, isEditorProxy } from "./editor-text";
import { takeFocus } from "./focus";
import { nextFrame } from "./scroll";
import { quote, truncate } from "./strings";
import { ancestry } from "./tree";
import { keyEvent } from "./typing";

/** An editor may prepare a paste for a while, and drop it if the selection moves meanwhile. */
const PASTE_TIMEOUT_MS = 1000;

/** An editor of prose reads pasted blank lines as mere paragraph breaks. */
export function isCodeEditor(field: Element): boolean {
  if (isEditorProxy(field)) return true;
  if (!(field instanceof HTMLElement) || !field.isContentEditable) return false;
  return drawsCode(field) || (drawsLines(field) && hasCut(editorText(field)));
}

/** Says whether the editor acted on the key. */
function press(field: Element, key: string, init: KeyboardEventInit): boolean {
  const taken = !field.dispatchEvent(keyEvent("keydown", key, init));
  field.dispatchEvent(keyEvent("keyup", key, init));
  return taken;
}

async function selectAll(field: Element): Promise<void> {
  if (press(field, "a", navigator.platform.startsWith("Mac") ? { metaKey: true } : { ctrlKey: true })) return;
  if (field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  await nextFrame(); // the editor's own selection follows the DOM's
}

/** Gives the event's text if the editor handled it. */
function clipboard(field: Element, type: "copy" | "paste", text = ""): string | undefined {
  const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true });
  if (text) event.clipboardData?.setData("text/plain", text);
  return field.dispatchEvent(event) ? undefined : event.clipboardData?.getData("text/plain");
}

/** Leaves all of it selected. */
async function wholeText(field: Element): Promise<string> {
  await selectAll(field);
  const copied = clipboard(field, "copy");
  if (copied !== undefined) return copied.replaceAll("\r\n", "\n");
  return field instanceof HTMLTextAreaElement ? field.value.slice(field.selectionStart, field.selectionEnd) : editorText(field as HTMLElement);
}

/** Gives what the editor then holds, or undefined if it leaves pasting to the browser, in which case nothing was entered. */
export async function pasteOver(field: Element, value: string, append: boolean): Promise<string | undefined> {
  takeFocus(field);
  const before = await wholeText(field);
  if (append && hasCut(before)) throw new ElementFailure("invalid", "does not give its whole text, so nothing can be added to it. Fill it with all of the text", describe(field));
  const wanted = append ? before + value : value;
  const view = ancestry(field).find((at) => at.textContent);
  const drawn = view?.textContent;
  const isTaken = wanted ? clipboard(field, "paste", wanted) !== undefined : press(field, "Backspace", { keyCode: 8 });
  if (!isTaken && !isEditorProxy(field)) return undefined;
  const giveUp = performance.now() + PASTE_TIMEOUT_MS;
  do await nextFrame();
  while (isEditorProxy(field) && view?.textContent === drawn && wanted !== before && performance.now() < giveUp);
  const held = await wholeText(field);
  if (!press(field, "ArrowRight", { keyCode: 39 }) && !isEditorProxy(field)) getSelection()?.collapseToEnd();
  // With nothing to select, an editor copies its one empty line.
  if (held === wanted || (!wanted && held === "\n")) return wanted;
  throw new ElementFailure("invalid", "did not keep the value: the page changed or refused it", `${describe(field)} value=${quote(truncate(held, 200))}`);
}
