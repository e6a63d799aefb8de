// What an editor shows of its text, with every line break and space.

/** Stands where an editor has text that it has not drawn. */
export const CUT_MARK = "[cut: this editor draws only the lines in view; scroll it to read others]";
/** In pixels: wider than any caret or inline ornament. */
const MIN_GAP_WIDTH = 200;
const MAX_PROXY_SIZE = 4;

/** An editor keeps the room of what it has not drawn with an empty, blank box. */
function isGap(element: HTMLElement, style: CSSStyleDeclaration): boolean {
  if (element.firstChild || style.whiteSpaceCollapse === "collapse" || !/^(div|span)$/.test(element.localName) || style.backgroundImage !== "none") return false;
  return parseFloat(element.style.height) > parseFloat(style.fontSize) || parseFloat(element.style.width) > MIN_GAP_WIDTH;
}

function drawnText(editor: HTMLElement): string {
  const lines: string[] = [];
  let line = "";
  let endsInSoftSpace = false;
  const endLine = (evenIfEmpty: boolean) => {
    if (line || evenIfEmpty) lines.push(endsInSoftSpace ? line.slice(0, -1) : line);
    [line, endsInSoftSpace] = ["", false];
  };
  const addText = (data: string, collapses: boolean) => {
    const text = collapses ? data.replace(/[ \t\n]+/g, " ").replace(!line || endsInSoftSpace ? /^ / : /^$/, "") : data;
    for (const [i, part] of text.split("\n").entries()) {
      if (i) endLine(true);
      if (part) [line, endsInSoftSpace] = [line + part, collapses && part.endsWith(" ")];
    }
  };
  const visit = (element: Element) => {
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    if (element.localName === "br") return endLine(true);
    const isBlock = !/^(inline|contents|ruby)/.test(style.display);
    if (isBlock) endLine(false);
    if (element instanceof HTMLElement && isGap(element, style)) line += CUT_MARK;
    for (const child of element.childNodes) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && style.visibility === "visible") addText(child.data, style.whiteSpaceCollapse === "collapse");
    }
    if (isBlock) endLine(false);
  };
  visit(editor);
  endLine(false);
  return lines.join("\n").replace(/[\u200b\ufeff]/g, "");
}

/** An empty editor may hold its placeholder, as a part that can be neither edited nor clicked. */
export function editorText(editor: HTMLElement): string {
  const text = withPlainSpaces(drawnText(editor));
  const fixed = editor.querySelector<HTMLElement>("[contenteditable=false]");
  return fixed && withPlainSpaces(fixed.innerText).trim() === text.trim() && getComputedStyle(fixed).pointerEvents === "none" ? "" : text;
}

/** Firefox writes spaces that would collapse as no-break spaces. */
export function withPlainSpaces(text: string): string {
  return text.replaceAll("\u00a0", " ");
}

/** Whether this is the unseen text area through which an editor that draws its own lines takes keys. Its value is not the editor's text. */
export function isEditorProxy(element: Element | null): element is HTMLTextAreaElement {
  if (!(element instanceof HTMLTextAreaElement) || element.getAttribute("spellcheck") !== "false" || !element.checkVisibility()) return false;
  const style = getComputedStyle(element);
  const isTiny = (box: Element | null) => !!box && Math.min(box.getBoundingClientRect().width, box.getBoundingClientRect().height) <= MAX_PROXY_SIZE;
  return style.position === "absolute" && (style.opacity === "0" || style.color === "rgba(0, 0, 0, 0)" || isTiny(element) || isTiny(element.parentElement));
}
