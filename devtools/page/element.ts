// Plain facts about one element.

export function computed(element: Element, properties: string[]): Record<string, string> {
  const style = getComputedStyle(element);
  // Where the sides or parts differ, a shorthand such as `border` has no value of its own.
  const bySide = () => ["top", "right", "bottom", "left"].map((side) => `${side}: ${style.getPropertyValue(`border-${side}`)}`).join("; ");
  return Object.fromEntries(properties.map((name) => [name, style.getPropertyValue(name) || (name === "border" ? bySide() : "")]));
}

/** Copies the element into a document where nothing loads or runs, and masks the secret fields in the copy. */
function maskedCopy(element: Element): Element {
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  const fieldsOf = (top: Element) => (top instanceof HTMLInputElement ? [top] : [...top.querySelectorAll("input")]);
  core.noteLabelledCells();
  const twins = fieldsOf(copy);
  fieldsOf(element).forEach((field, i) => {
    core.shownValue(field, field.value);
    const written = field.getAttribute("value");
    if (written) twins[i].setAttribute("value", core.shownValue(field, written));
  });
  return copy;
}

const MAX_HTML_LENGTH = 4000;
const MAX_TEXT_LENGTH = 500;

function upTo(limit: number, text: string): string {
  return text.length > limit ? core.truncate(text, limit - 1) : text;
}

export function info(element: Element) {
  const copy = maskedCopy(element);
  const box = element.getBoundingClientRect();
  const role = core.roleOf(element);
  return {
    ref: core.refOf(element),
    outerHTML: upTo(MAX_HTML_LENGTH, copy.outerHTML),
    bounding_box: { x: Math.round(box.x), y: Math.round(box.y), width: Math.round(box.width), height: Math.round(box.height) },
    visible: core.isVisible(element),
    in_viewport: element.getClientRects().length > 0 && box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom <= innerHeight,
    attributes: Object.fromEntries(Array.from(copy.attributes, ({ name, value }) => [name, upTo(MAX_HTML_LENGTH, value)])),
    aria: {
      role,
      label: upTo(MAX_TEXT_LENGTH, core.nameOf(element, role)),
      disabled: core.isDisabled(element),
      hidden: core.ancestry(element).some((at) => at.ariaHidden === "true"),
    },
    child_count: element.childElementCount,
    text_content: upTo(MAX_TEXT_LENGTH, element.textContent.trim()),
  };
}
