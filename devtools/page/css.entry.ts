// What css.go, explain.go, layout.go and element.go call.
export { supply } from "./css-sheets";
export { locate } from "./css-source";
export { variables } from "./css-variables";
export { computed, info } from "./element";
export { declaring, explain } from "./explain";
export { layoutFaults, scrollBack, view } from "./layout";
