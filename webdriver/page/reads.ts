// The exports that leave the page as it is, and so may run again once a closed shadow root has come to light.
import { settled } from "./changes";
import { beginChoosing, chosen, keptAsTag, optionFor, planChoice, searchBoxOf } from "./choices";
import { planFill, readBack } from "./fields";
import { controlBoxes } from "./geometry";
import { attribute, list, node, state, states, text } from "./read";
import { html } from "./rendered";
import { heldSecrets } from "./secrets";
import { snapshot } from "./snapshot";
import { fileInputOf } from "./upload";

export const reads = [attribute, beginChoosing, chosen, controlBoxes, fileInputOf, heldSecrets, html, keptAsTag, list, node, optionFor, planChoice, planFill, readBack, searchBoxOf, settled, snapshot, state, states, text];
