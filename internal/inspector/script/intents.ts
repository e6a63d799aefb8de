// Tells what a page is about to do, where Firefox has no event for it. The page gets no script.
import { currentScope, visitPages } from "./documents";
import { quietly } from "./lifetime";
import { REPORT, SCOPE, type Report } from "./messages";

export function hearIntents(): void {
  const heard = new WeakSet<object>();
  visitPages(SCOPE, ({ window, context, tab }) => {
    const global = window.windowGlobalChild!;
    // A person's browser asks them before it prints or sends a form again.
    if (currentScope().tabs || heard.has(global)) return;
    heard.add(global);
    const tell = (intent: string) => quietly(() => Services.cpmm.sendAsyncMessage(REPORT, { context, tab, event: "intent", body: { intent } } satisfies Report));
    window.navigation?.addEventListener("navigate", (event) => {
      if (event.isTrusted && !event.destination.sameDocument) tell(event.navigationType);
    });
    // With printing off, print() returns before it fires beforeprint. An exported function looks native, and leaves no frame.
    const print = () => {
      tell("print");
      window.print();
    };
    Cu.exportFunction(print, window, { defineAs: "print" });
  });
}
