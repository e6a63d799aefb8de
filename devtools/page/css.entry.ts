// What css.go, explain.go, layout.go and element.go call.
import { variables } from "./css-variables";
import { computed, info } from "./element";
import { explain } from "./explain";
import { layoutFaults } from "./layout";

export { supply } from "./css-sheets";
export { locate } from "./css-source";
export { scrollBack, view } from "./layout";
export { computed, explain, info, layoutFaults, variables };
export const reads = [computed, explain, info, layoutFaults, variables];
