// What a person would see at a glance on a broken page.

const overlays = "vite-error-overlay, nextjs-portal, #webpack-dev-server-client-overlay, #react-refresh-overlay";
const maxText = 4096;

function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLIFrameElement) return node.contentDocument?.body?.innerText ?? "";
  if (node instanceof Element && !node.checkVisibility() && getComputedStyle(node).display != "contents") return "";
  const children = (node instanceof Element && node.shadowRoot) || node;
  const text = [...children.childNodes].map(textOf).join("");
  return node instanceof Element && getComputedStyle(node).display != "inline" ? ` ${text} ` : text;
}

function overlayText(): string {
  for (const overlay of document.querySelectorAll(overlays)) {
    // Next.js keeps its portal in healthy pages too, for a toolbar.
    const dialog = overlay.localName == "nextjs-portal" ? overlay.shadowRoot?.querySelector("[data-nextjs-dialog]") : overlay;
    const text = dialog && textOf(dialog).replace(/\s+/g, " ").trim();
    if (text) return text.slice(0, maxText);
  }
  return "";
}

function paints(node: Node): boolean {
  if (node instanceof Text) return node.data.trim() != "" && getComputedStyle(node.parentElement ?? document.documentElement).visibility == "visible";
  if (!(node instanceof Element) || node.localName == "noscript") return false;
  const style = getComputedStyle(node);
  if (style.display == "none" || style.opacity == "0") return false;
  const box = node.getBoundingClientRect();
  if (box.width * box.height > 0 && style.visibility == "visible") {
    if (node.matches("img, svg, canvas, video, audio, iframe, frame, embed, object, input, select, textarea, button, hr, progress")) return true;
    // A closed shadow root may be what gives a custom element its size.
    if (style.backgroundImage != "none" || (node.localName.includes("-") && !node.shadowRoot)) return true;
  }
  return [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes].some(paints);
}

export function symptoms() {
  const isPage = document.URL != "about:blank" && document.contentType == "text/html" && document.readyState != "loading";
  return { overlay: overlayText(), blank: isPage && !paints(document.documentElement) };
}
