// Container queries, which no API evaluates. Each feature is decided here, and
// the logic around the features is left to the media query parser.
import { endOfGroup } from "./css-syntax";
import { toPixels } from "./css-values";

const [TRUE, FALSE] = ["(min-width: 0px)", "(not (min-width: 0px))"];
const FEATURE = /(?:style|scroll-state)\(|\((?!\(|not |style\(|scroll-state\()/g;
const SIZE = /\b(width|height|inline-size|block-size|aspect-ratio|orientation)\b/g;

function isVertical(style: CSSStyleDeclaration): boolean {
  return !style.writingMode.startsWith("horizontal");
}

function findContainer({ containerName: name, containerQuery: query }: CSSContainerRule, ancestors: Element[]): Element | undefined {
  const features = query.match(SIZE) ?? [];
  return ancestors.find((ancestor) => {
    const style = getComputedStyle(ancestor);
    if (name && !style.containerName.split(" ").includes(name)) return false;
    const types = style.containerType.split(" ");
    const isInline = (feature: string) => feature === "inline-size" || feature === (isVertical(style) ? "height" : "width");
    return features.every((feature) => types.includes("size") || (types.includes("inline-size") && isInline(feature)));
  });
}

function contentSize(style: CSSStyleDeclaration, dimension: "width" | "height"): number {
  const sides = style.boxSizing !== "border-box" ? [] : dimension === "width" ? ["left", "right"] : ["top", "bottom"];
  const edges = sides.flatMap((side) => [`padding-${side}`, `border-${side}-width`]);
  return edges.reduce((size, edge) => size - parseFloat(style.getPropertyValue(edge)), parseFloat(style[dimension]));
}

function sizeHolds(feature: string, container: Element): boolean | undefined {
  const style = getComputedStyle(container);
  const [width, height] = [contentSize(style, "width"), contentSize(style, "height")];
  if (feature.startsWith("orientation: ")) return feature.endsWith("portrait") === height >= width;
  const [inline, block] = isVertical(style) ? [height, width] : [width, height];
  const sizes: Record<string, number> = { width, height, "inline-size": inline, "block-size": block, "aspect-ratio": width / height };
  const measure = (term: string) => {
    const ratio = /^([\d.]+)(?: \/ ([\d.]+))?$/.exec(term);
    return sizes[term] ?? (ratio ? Number(ratio[1]) / Number(ratio[2] ?? 1) : toPixels(term, container));
  };
  const range = feature.replace(/^min-(.*?):/, "$1 >=").replace(/^max-(.*?):/, "$1 <=").replace(":", " =");
  const terms = range.split(/ ([<>]=?|=) /);
  if (terms.length === 1) terms.push(">", "0");
  let holds = true;
  for (let i = 1; i < terms.length; i += 2) {
    const difference = measure(terms[i - 1]) - measure(terms[i + 1]);
    if (Number.isNaN(difference)) return undefined;
    holds &&= terms[i].includes(Math.abs(difference) < 0.01 ? "=" : difference < 0 ? "<" : ">");
  }
  return holds;
}

function styleHolds(feature: string, container: Element): boolean | undefined {
  const [, name, wanted] = /^(--[\w-]+)(?:: ?([^()]*))?$/.exec(feature) ?? [];
  if (!name) return undefined;
  const value = getComputedStyle(container).getPropertyValue(name);
  return wanted === undefined ? value !== "" : value === wanted.trim();
}

/** Whether a query holds for an element with these ancestors, or undefined if that cannot be told. */
export function containerHolds(rule: CSSContainerRule, ancestors: Element[]): boolean | undefined {
  const query = rule.containerQuery;
  if (!query && !rule.containerName) return undefined;
  const container = findContainer(rule, ancestors);
  if (!container) return false;
  let [logic, copied] = ["", 0];
  for (const { 0: opening, index } of query.matchAll(FEATURE)) {
    if (index < copied) continue;
    const end = endOfGroup(query, index + opening.length - 1);
    const feature = query.slice(index + opening.length, end - 1);
    const holds = opening === "(" ? sizeHolds(feature, container) : opening === "style(" ? styleHolds(feature, container) : undefined;
    if (holds === undefined) return undefined;
    logic += query.slice(copied, index) + (holds ? TRUE : FALSE);
    copied = end;
  }
  return matchMedia(logic + query.slice(copied)).matches;
}
