// Loaded into each dev server. Next asks the registry for its newest version, and has no setting against that.
const { fetch } = globalThis;

globalThis.fetch = async (resource, options) => {
  const { hostname } = new URL(resource.url ?? resource);
  if (!["", "127.0.0.1", "localhost"].includes(hostname)) throw new TypeError(`${hostname} is not on loopback`);
  return fetch(resource, options);
};
