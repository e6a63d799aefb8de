// The commands that the main process answers. Each takes the command's parameters.
export { capture, watch } from "./scope";
