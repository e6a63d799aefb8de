import type { Cascade } from "./cascade";
import { traceOn, type Style } from "./cascade-trace";

/** A layout fault. Its words and its rules are only worked out if it is reported. */
export interface Finding {
  kind: "overflow" | "overlap" | "clipped";
  element: Element;
  problem(): string;
  explain(cascade: Cascade): { hint?: string; styles: Style[] };
}

/** Traces those of the properties that something sets, leaving out the rules that lost. */
export function blame(cascade: Cascade, element: Element, properties: string[]): Style[] {
  const styles = traceOn(cascade, element, properties).filter((style) => style.origin !== "default" || style.note);
  return styles.map((style) => ({ ...style, beaten: [], moreBeaten: 0, inactive: [] }));
}
