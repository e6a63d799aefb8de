// What a person would see at a glance on a broken page.

const overlays = "vite-error-overlay, nextjs-portal, #webpack-dev-server-client-overlay, #react-refresh-overlay";
const maxText = 4096;

function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLIFrameElement) return node.contentDocument?.body?.innerText ?? "";
  if (node instanceof Element && !core.isRendered(node) && !core.isBoxless(node)) return "";
  const children = (node instanceof Element && node.shadowRoot) || node;
  const text = [...children.childNodes].map(textOf).join("");
  return node instanceof Element && getComputedStyle(node).display != "inline" ? ` ${text} ` : text;
}

function overlayText(): string {
  for (const overlay of document.querySelectorAll(overlays)) {
    // Next.js keeps its portal in healthy pages too, for a toolbar.
    const dialog = overlay.localName == "nextjs-portal" ? overlay.shadowRoot?.querySelector("[data-nextjs-dialog]") : overlay;
    const text = dialog && core.squash(textOf(dialog));
    if (text) return text.slice(0, maxText);
  }
  return "";
}

export function symptoms() {
  return { overlay: overlayText(), blank: core.isBlank() };
}
