// The commands that the main process answers. Each takes the command's parameters.
export { emulate, setClock } from "./emulation";
export { capture, watch } from "./scope";
