// Tracing a computed value back to the declaration that gave it.
import { written, type Candidate, type Cascade, type Citation } from "./cascade";
import { reachesOf } from "./css-match";
import { parseDeclarations } from "./css-syntax";
import { browserResets, compare, isInherited, longhandsOf, longhandValue, physical, REPLACED, substitute } from "./css-values";

/** See Style in cascade.go. */
export interface Style {
  property: string;
  value: string;
  origin: "rule" | "default" | "animation" | "unknown";
  element?: string;
  inherited?: boolean;
  note?: string;
  winner?: Citation;
  beaten?: Citation[];
  moreBeaten?: number;
  inactive?: Citation[];
  related?: Style[];
}

const MAX_BEATEN = 3;
const MAX_INACTIVE = 2;
const MAX_VARIABLES = 2;
const MAX_VARIABLE_DEPTH = 3;

/** Names an element without the text inside it, which says little of an ancestor. */
export function named(element: Element): string {
  const described = core.describe(element);
  return core.isControl(element) ? described : described.replace(/ ".*"/s, "");
}

function animationOf(element: Element, longhand: string): Animation | undefined {
  const key = longhand.startsWith("--") ? longhand : longhand.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const sets = (frame: ComputedKeyframe) => Object.hasOwn(frame, key);
  return element.getAnimations().findLast(({ effect }) => effect?.getComputedTiming().progress != null && (effect as KeyframeEffect).getKeyframes().some(sets));
}

/** Drops what `revert-layer` rolls back. */
function afterReverts<T extends Candidate>(ranked: T[]): T[] {
  const [top] = ranked;
  if (top?.value !== "revert-layer") return ranked;
  return afterReverts(ranked.filter((other) => other.depth !== top.depth || other.rule?.context.layer !== top.rule?.context.layer));
}

function whyIgnored(element: Element, longhand: string, style: CSSStyleDeclaration): string | undefined {
  const parent = core.parentOf(element);
  const isItem = parent && /flex|grid/.test(getComputedStyle(parent).display);
  if (style.position === "static" && (/^(top|right|bottom|left)$/.test(longhand) || (longhand === "z-index" && !isItem))) {
    return "has no effect, since position is static";
  }
  const isPlainInline = style.display === "inline" && element instanceof HTMLElement && !element.matches(REPLACED);
  return isPlainInline && /^((min-|max-)?(width|height)|transform)$/.test(longhand) ? "has no effect, since display is inline" : undefined;
}

class Trace {
  constructor(
    private readonly cascade: Cascade,
    private readonly pseudo: string,
    private readonly depth = 0,
  ) {}

  of(element: Element, longhand: string): Style {
    const style = getComputedStyle(element, this.pseudo);
    const value = style.getPropertyValue(longhand);
    const contenders = this.cascade.contenders(element, longhand, this.pseudo);
    const inForce = contenders.filter((candidate) => candidate.applies !== false);
    const [winner] = afterReverts(inForce);
    const cite = (candidate: Candidate) => this.cascade.cite(candidate, written(candidate));
    const inactive = contenders.filter((candidate) => candidate.applies === false).slice(0, MAX_INACTIVE).map(cite);
    const base = { property: longhand, value, inactive };

    const animation = this.pseudo ? undefined : animationOf(element, longhand);
    if (animation && (animation instanceof CSSTransition || !winner?.important)) return { ...base, ...this.animated(element, animation) };
    if (!winner) {
      const undeclared = this.undeclared(element, longhand, value);
      return { ...undeclared, ...base, inactive: inactive.length ? inactive : undeclared.inactive };
    }

    const losers = inForce.filter((other) => other !== winner && other.applies);
    const found: Style = { ...base, origin: "rule", winner: cite(winner), beaten: losers.slice(0, MAX_BEATEN).map(cite) };
    found.moreBeaten = Math.max(losers.length - MAX_BEATEN, 0);
    const substituted = substitute(winner.value, style);
    const declared = longhandValue(winner, substituted.value, winner.longhand);
    const variables = (names: string[]) => this.variables(element, names);
    if (winner.applies && substituted.missing.length) {
      const fallback = longhand.startsWith("--") ? "it has no value" : `it is ${isInherited(longhand) ? "inherited" : "initial"} instead`;
      return { ...found, note: `${substituted.missing[0]} is not defined here, so ${fallback}`, related: variables(substituted.missing) };
    }
    found.related = variables(substituted.used);
    if (winner.applies && !declared && substituted.used.length) {
      return { ...found, note: `"${core.truncate(substituted.value, 60)}" is not valid for ${winner.name}, so it counts as unset` };
    }
    const parent = core.parentOf(element);
    const inherits = declared === "inherit" || (declared === "unset" && isInherited(longhand));
    if (inherits && parent) found.related.push(this.inherited(element, longhand));
    const check = /^(inherit|initial|unset|revert|)$/.test(declared) ? "unchecked" : compare(longhand, declared, value, element);
    if (check === "differs") return { ...found, origin: "unknown", note: "the strongest rule found does not give this value" };
    if (check !== "agrees" && !winner.applies) return { ...found, origin: "unknown", note: "the strongest rule has a condition that cannot be evaluated" };
    if (check !== "agrees" && this.cascade.unread.length) return { ...found, origin: "unknown", note: "a stylesheet cannot be read" };
    found.note = whyIgnored(element, longhand, style) ?? (check === "adjusted" ? "layout changed the declared value" : undefined);
    const limits = /^(width|height)$/.test(longhand) && check !== "agrees" ? [`min-${longhand}`, `max-${longhand}`] : [];
    found.related.push(...limits.filter((limit) => style.getPropertyValue(limit) === value).map((limit) => this.of(element, limit)));
    return found;
  }

  private animated(element: Element, animation: Animation): Pick<Style, "origin" | "note" | "related"> {
    if (animation instanceof CSSTransition) return { origin: "animation", note: "a transition is under way" };
    if (!(animation instanceof CSSAnimation)) return { origin: "animation", note: `set by a script's animation, which is ${animation.playState}` };
    const note = `set by @keyframes ${animation.animationName}, which is ${animation.playState}`;
    return { origin: "animation", note, related: [this.of(element, "animation-name")] };
  }

  private inherited(element: Element, longhand: string): Style {
    const from = this.pseudo ? element : core.parentOf(element)!;
    const style = new Trace(this.cascade, "", this.depth).of(from, longhand);
    return style.origin === "default" && !style.element && !style.note ? style : { ...style, inherited: true, element: style.element ?? named(from) };
  }

  private undeclared(element: Element, longhand: string, value: string): Style {
    const base = { property: longhand, value };
    const parent = this.pseudo ? element : core.parentOf(element);
    const attribute = longhand === "display" ? "hidden" : element instanceof SVGElement || /^(width|height)$/.test(longhand) ? longhand : "";
    if (attribute && element.hasAttribute(attribute)) return { ...base, origin: "default", note: `from the ${attribute} attribute` };
    if (parent && isInherited(longhand) && !browserResets(element, longhand)) {
      // A line height without a unit is inherited as a factor.
      if (longhand === "line-height" || getComputedStyle(parent).getPropertyValue(longhand) === value) return this.inherited(element, longhand);
    }
    if (this.cascade.unread.length) return { ...base, origin: "unknown", note: "no readable rule sets it" };
    return { ...base, origin: "default" };
  }

  private variables(element: Element, names: string[]): Style[] {
    if (this.depth >= MAX_VARIABLE_DEPTH) return [];
    return [...new Set(names)].slice(0, MAX_VARIABLES).map((name) => {
      const style = new Trace(this.cascade, this.pseudo, this.depth + 1).of(element, name);
      return style.value || style.winner || style.inactive?.length ? style : { ...style, inactive: this.definitions(element, name) };
    });
  }

  /** Finds rules that define a variable for other elements. */
  private definitions(element: Element, name: string): Citation[] {
    const roots = new Set([...reachesOf(element).map((reach) => reach.root), document]);
    return [...roots].flatMap((root) => {
      const set = this.cascade.rulesOf(root);
      const rules = set.rules.values().filter((rule) => rule.source.style.getPropertyValue(name)).take(MAX_INACTIVE).toArray();
      return rules.map((rule) => {
        const declaration = parseDeclarations(rule.source.style.cssText).find((other) => other.name === name);
        return this.cascade.cite({ rule, set, element, choice: 0 }, declaration ? written(declaration) : name);
      });
    });
  }
}

/** Explains a property. The longhands of a shorthand are told together where they have the same cause. */
export function trace(cascade: Cascade, element: Element, property: string, pseudo = ""): Style[] {
  const computed = getComputedStyle(element, pseudo);
  const tracer = new Trace(cascade, pseudo);
  const all = longhandsOf(property).map((longhand) => tracer.of(element, physical(longhand, computed)));
  const causes = [...Map.groupBy(all, ({ origin, winner, element, note }) => JSON.stringify([origin, winner, element, note])).values()];
  if (causes.length === 1) {
    const contested = all.find((style) => style.beaten?.length) ?? all[0];
    return [{ ...contested, property, value: computed.getPropertyValue(property) }];
  }
  const set = causes.filter(([first]) => first.origin !== "default" || first.note);
  return set.map((group) => {
    const shown = group.slice(0, 4);
    const more = group.length > shown.length ? ", …" : "";
    return { ...group[0], property: shown.map((style) => style.property).join(", ") + more, value: shown.map((style) => style.value).join(", ") + more };
  });
}

/** Traces properties of an element other than the one that was asked about. */
export function traceOn(cascade: Cascade, element: Element, properties: string[], pseudo = ""): Style[] {
  return properties.flatMap((property) => trace(cascade, element, property, pseudo)).map((style) => ({ ...style, element: style.element ?? (pseudo && `the ${pseudo} of `) + named(element) }));
}

/** Lists the declarations that win at least one longhand of the element, strongest first. */
export function winners(cascade: Cascade, element: Element): Candidate[] {
  const style = getComputedStyle(element);
  const taken = new Set<string>();
  return cascade.declarations(element).filter(({ name, applies }) => {
    const before = taken.size;
    if (applies) for (const longhand of longhandsOf(name)) taken.add(physical(longhand, style));
    return taken.size > before;
  });
}
