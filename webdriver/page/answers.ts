// What a page function may give Go besides plain JSON.

/** The kinds of webdriver.Error that arise in the page. */
export type Kind = "not found" | "ambiguous" | "stale" | "not actionable" | "click through" | "invalid";

/** An expected failure. The message is in our own words; whatever the page wrote goes in the evidence. */
export class Failure {
  constructor(
    readonly kind: Kind,
    readonly message: string,
    readonly evidence = "",
  ) {}
}

/** A failure whose message is said of an element, such as "is disabled". Go puts the caller's selector before it. */
export class ElementFailure extends Failure {
  readonly isOfElement = true;
}

/** A result that Go needs as a BiDi reference, which JSON cannot carry. */
export class WithReferences<T> {
  constructor(
    readonly value: T,
    readonly references: (Node | Window | null)[],
  ) {}
}
