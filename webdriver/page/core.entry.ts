// What Go calls, and what other sandbox scripts reach as `core`.
export { describe, isControl, isDisabled, nameOf, roleOf } from "./aria";
export { historyEntry, settled, timersRun, watch, watchLoading } from "./changes";
export { beginChoosing, chooseOption, chosen, keptAsTag, optionFor, planChoice, searchBoxOf, seekOption, sliderValue, sliderValueAfter } from "./choices";
export { dragNatively, dropPoint } from "./drag";
export { fileInputOf, focus, insert, leave, planFill, purposeOf, putFiles, readBack, selectContents, setValue } from "./fields";
export { boxOf, boxThroughFrame, controlBoxes, frameWindow, highlight, metrics, releaseRoot, stretchRoot } from "./geometry";
export { aim, aimThroughFrame, hitTest, missed } from "./pointer";
export { attribute, handOver, html, list, location, node, source, state, states, text } from "./read";
export { refOf } from "./refs";
export { Failure, invoke } from "./runtime";
export { bringIntoView, scroll } from "./scroll";
export { shownValue } from "./secrets";
export { isLabelled, isPresented, LABELLED, resolve } from "./selectors";
export { snapshot } from "./snapshot";
export { clearStorage, readStorage, writeAllStorage, writeStorage } from "./storage";
export { squash, truncate } from "./strings";
export { adoptShadowRoots, allRoots, ancestry, childrenOf, contains, focusedElement, isElement, isShadowRoot, isSlot, isText, parentOf, queryAll, shadowOf } from "./tree";
export { isBlank, isVisible, whyInvisible } from "./visibility";
