// Telling a value that an input mask has dressed up from one that it has changed.

const SEPARATORS = /[\s()/:+_-]+/;

/** Whether what a field holds says the same as the value that was typed. */
export function isReformatted(held: string, value: string): boolean {
  if (!/^\s*[-+]?[\d\s.,]*\d[\d\s.,]*$/.test(value)) return sameParts(held, value, SEPARATORS);
  if (isNegative(held) !== isNegative(value)) return false;
  // A telephone mask supplies the country code.
  if (/^\+\d{1,3}\D/.test(held) && sameParts(held.replace(/^\+\d+/, ""), value, /\D+/)) return true;
  const typed = decimalSign(value, ".");
  if (typed || decimalSign(held, "")) return amount(held, decimalSign(held, typed)) === amount(value, typed);
  return digits(held) === digits(value);
}

const digits = (text: string) => text.replace(/\D/g, "");
const isNegative = (text: string) => /^\D*[-−]/.test(text);

/** Gives "" for a whole number. "1,234" could be either, and is a fraction only if its sign is the likely one. */
function decimalSign(text: string, likely: string): string {
  const marks: string[] = text.match(/[.,](?=\d)/g) ?? [];
  const last = marks.pop() ?? "";
  if (marks.includes(last)) return "";
  return !marks.length && /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/.test(text) && last !== likely ? "" : last;
}

function amount(text: string, sign: string): string {
  const [whole, fraction = ""] = sign ? text.split(sign) : [text];
  return `${digits(whole).replace(/^0+/, "")}.${digits(fraction).replace(/0+$/, "")}`;
}

/** A mask may change the case and add separators. It may not move them, and only a code can lose them. */
function sameParts(held: string, value: string, separators: RegExp): boolean {
  const [kept, typed] = [held, value].map((text) => text.toLowerCase().split(separators).filter(Boolean));
  if (!typed.length || kept.join("") !== typed.join("")) return false;
  if (kept.length === 1 && !/\p{Ll}/u.test(value)) return true;
  const ends = (parts: string[], end = 0) => parts.map((part) => (end += part.length));
  return new Set(ends(typed)).isSubsetOf(new Set(ends(kept)));
}
