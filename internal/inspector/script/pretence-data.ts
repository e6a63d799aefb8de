// The part of a tab's emulation that its documents' processes carry out.

/** Shared data: a Map from a tab's browser id to its Pretence. */
export const PRETENCES = "webdriver-inspector:pretences";

export interface Pretence {
  touch?: boolean;
  /** How many milliseconds the tab's clock is ahead of the true one. */
  clockLead?: number;
}
