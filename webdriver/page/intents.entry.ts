// Where there is no inspector, runs in every document before the page's own code, and tells what Firefox has no event for.
// It is in the page's realm, since a page cannot call a proxy that was made in a sandbox.

export function announce(send: (intent: string) => void) {
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (event.isTrusted && !event.destination.sameDocument) send(event.navigationType);
  });
  // With printing off, print() returns before it fires beforeprint. A proxy keeps its name, length and native look.
  const { apply } = Reflect;
  window.print = new Proxy(window.print, {
    apply(native, self, args) {
      send("print");
      return apply(native, self, args);
    },
  });
}
