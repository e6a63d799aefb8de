// A form looks for its fields one after another. The names that one search worked out serve the next, until the page changes.

/** A hidden element's name is not kept: a style rule alone can show it, which may rename it. */
export type Names = Map<Element, string | undefined>;

/** What frameworks rewrite on a field as it is filled. */
const FIELD_STATE = /^(value|name|class|style|aria-invalid|data-.*)$/;

let surveyedFor = 0;
const namesByKind = new Map<string, Names>();

function isHarmless({ target, attributeName, oldValue }: MutationRecord): boolean {
  if (!attributeName || !(target instanceof Element)) return false;
  return target.getAttribute(attributeName) === oldValue || (target.matches("input, textarea") && FIELD_STATE.test(attributeName));
}

function notice(records: MutationRecord[]): void {
  if (!records.every(isHarmless)) endSurvey();
}

const observer = new MutationObserver(notice);

export function endSurvey(): void {
  namesByKind.clear();
  observer.disconnect();
}

export function surveyed(form: number, kind: string): Names | undefined {
  notice(observer.takeRecords());
  if (form !== surveyedFor) endSurvey();
  return namesByKind.get(kind);
}

export function keepSurvey(form: number, kind: string, names: Map<Element, string>, roots: Node[]): void {
  surveyedFor = form;
  namesByKind.set(kind, new Map([...names].map(([element, name]) => [element, element.checkVisibility({ visibilityProperty: true }) ? name : undefined])));
  for (const root of roots) observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
}
