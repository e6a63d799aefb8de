// Runs once in the main process of a user's own Firefox, before anything attaches to it.

interface PrefBranch {
  setBoolPref(name: string, value: boolean): void;
}

declare global {
  interface Modules {
    "chrome://remote/content/shared/webdriver/Certificates.sys.mjs": {
      Certificates: Record<"disableSecurityChecks" | "enableSecurityChecks", (userContext?: string | null) => void>;
    };
  }
  interface ServiceTable {
    prefs: { unlockPref(name: string): void; getDefaultBranch(root: string): PrefBranch };
    env: { set(name: string, value: string): void };
  }
}

/** Firefox "enables" its checks whenever a session ends, and so erases what it has learned of HSTS, and the pinning level. */
function keepSecurityState(): void {
  const { Certificates } = ChromeUtils.importESModule("chrome://remote/content/shared/webdriver/Certificates.sys.mjs", { global: "shared" });
  const { disableSecurityChecks, enableSecurityChecks } = Certificates;
  if (!disableSecurityChecks || !enableSecurityChecks) throw new Error("this Firefox's handling of certificates has changed");
  let areDisabled = false;
  Certificates.disableSecurityChecks = (userContext) => {
    areDisabled = true;
    disableSecurityChecks(userContext);
  };
  Certificates.enableSecurityChecks = (userContext) => {
    if (areDisabled || userContext != null) enableSecurityChecks(userContext);
    areDisabled &&= userContext != null;
  };
}

/** `imposed` are the prefs that opened the way here. Each is the opposite of Firefox's default. */
export function guard(imposed: Record<string, boolean>): void {
  for (const [name, value] of Object.entries(imposed)) {
    Services.prefs.unlockPref(name);
    Services.prefs.getDefaultBranch("").setBoolPref(name, !value);
  }
  Services.env.set("MOZ_DEFAULT_PREFS", ""); // or a restart would impose them again
  keepSecurityState();
  const { webDriverBiDi } = ChromeUtils.importESModule("chrome://remote/content/components/RemoteAgent.sys.mjs", { global: "shared" }).RemoteAgent;
  const status = webDriverBiDi.getSessionReadinessStatus.bind(webDriverBiDi);
  webDriverBiDi.getSessionReadinessStatus = () => ({ ...status(), "x:guarded": true });
}
