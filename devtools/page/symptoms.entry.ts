// What a person would see at a glance on a broken page.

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
  const dialog = core.devErrorDialog();
  return dialog ? core.squash(textOf(dialog)).slice(0, maxText) : "";
}

/** A router's error page is headed by the status, with the reason next. */
function errorPageText(): string {
  const heading = document.querySelector("h1");
  const text = heading?.nextElementSibling ? core.squash(textOf(heading) + textOf(heading.nextElementSibling)) : "";
  return /^50[0-4] .*\b(error|unavailable|gateway)\b/i.test(text) ? text.slice(0, maxText) : "";
}

export function symptoms() {
  return { overlay: overlayText(), errorPage: errorPageText(), blank: core.isBlank() };
}
