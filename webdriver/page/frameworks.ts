// What must be known of frameworks and their dev servers in the page.
import { ancestry } from "./tree";

/** A page that the server drew has a `starter`, and its controls do nothing until the framework has added its `announcer`. */
const HYDRATING = [
  { starter: "script[src*='/_next/static/']", mentions: "", announcer: "next-route-announcer, html#__next_error__ body > div:not([hidden], #__next)" },
  { starter: "body > script:not([src]), body > div > script:not([src])", mentions: "kit.start(", announcer: "#svelte-announcer" },
];

/** What a dev server adds to a page. Its `dialog`, or else all of it, tells of an error. */
const DEV_TOOLS = [
  { name: "Vite's error overlay", selector: "vite-error-overlay" },
  { name: "Next.js's dev overlay", selector: "nextjs-portal, script[data-nextjs-dev-overlay]", dialog: "[data-nextjs-dialog]" },
  { name: "webpack's error overlay", selector: "#webpack-dev-server-client-overlay, #react-refresh-overlay" },
];

let hasHydrated = false;

export function awaitsHydration(): boolean {
  if (hasHydrated) return false;
  const framework = HYDRATING.find(({ starter, mentions }) => [...document.querySelectorAll(starter)].some((script) => script.textContent.includes(mentions)));
  if (!framework) return false;
  hasHydrated = document.querySelector(framework.announcer) !== null || devErrorDialog() !== undefined;
  return !hasHydrated;
}

export function devToolAround(element: Element): string | undefined {
  const around = ancestry(element);
  return DEV_TOOLS.find(({ selector }) => around.some((at) => at.matches(selector)))?.name;
}

export function devErrorDialog(): Element | undefined {
  const dialogs = DEV_TOOLS.flatMap(({ selector, dialog }) => [...document.querySelectorAll(selector)].map((tool) => (dialog ? tool.shadowRoot?.querySelector(dialog) : tool)));
  return dialogs.find((dialog) => dialog != null);
}
