// Apart from accessibility.entry.ts, since a frame is asked this to be spared the loading of axe-core.

export function hasClosedRoots(): boolean {
  return core.allRoots().some((root) => core.isShadowRoot(root) && root.mode === "closed");
}
