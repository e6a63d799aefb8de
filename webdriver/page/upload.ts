import { ElementFailure, Failure, WithReferences } from "./answers";
import { describe, FIELD_ROLES, roleOf } from "./aria";
import { watch } from "./changes";
import { announceChange } from "./fields";
import { requireEnabled } from "./obstacles";
import { queryAll } from "./tree";

/** Returns the file input that the element is, labels or holds. Otherwise only a click can tell. */
export function fileInputOf(element: Element, action: number): WithReferences<string> {
  const own = element instanceof HTMLLabelElement ? element.control : element;
  const inputs = own?.matches("input[type=file]") ? [own] : queryAll("input[type=file]", element);
  if (inputs.length !== 1) {
    if (FIELD_ROLES.has(roleOf(element))) throw new ElementFailure("invalid", "is not a file input", describe(element));
    return new WithReferences("", []);
  }
  requireEnabled(inputs[0]);
  watch(element, action);
  return new WithReferences(describe(inputs[0]), inputs);
}

/** Chooses files that Firefox cannot read from disk. */
export function putFiles(files: { name: string; type: string; base64: string }[], input: HTMLInputElement): void {
  if (files.length > 1 && !input.multiple) throw new Failure("invalid", "The file input takes only one file", describe(input));
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) transfer.items.add(new File([Uint8Array.fromBase64(base64)], name, { type }));
  input.files = transfer.files;
  announceChange(input);
}
