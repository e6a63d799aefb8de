/** Every other script in the sandbox reaches the core's exports under this name. */
declare const core: typeof import("./core.entry");
