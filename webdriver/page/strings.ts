export function squash(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return text.slice(0, limit).replace(/[\ud800-\udbff]$/, "") + "…";
}

export function quote(text: string): string {
  return JSON.stringify(text);
}

/** Keeps the items whose text fits best: the same, else the same but for case, else containing it. */
export function bestMatches<T>(items: T[], textOf: (item: T) => string, wanted: string, exact: boolean): T[] {
  const same = squash(wanted);
  const folded = same.toLowerCase();
  const tests = [(text: string) => text === same, (text: string) => text.toLowerCase() === folded];
  if (!exact) tests.push((text) => text.toLowerCase().includes(folded));
  const texts = items.map((item) => squash(textOf(item)));
  for (const test of tests) {
    const found = items.filter((_, i) => test(texts[i]));
    if (found.length) return found;
  }
  return [];
}

/** Lists the first few items, one a line, and counts the rest. */
export function listed<T>(items: T[], show: (item: T) => string, limit: number): string {
  const lines = items.slice(0, limit).map(show);
  if (items.length > limit) lines.push(`and ${items.length - limit} more`);
  return lines.join("\n");
}
