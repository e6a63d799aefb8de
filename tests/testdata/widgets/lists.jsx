// Two sortable lists, a virtualised list, and an editor that keeps its own model.
import { registerRichText } from "@lexical/rich-text";
import { $getRoot, createEditor } from "lexical";
import { createRoot } from "react-dom/client";
import { List } from "react-window";
import Sortable from "sortablejs";

const items = (...names) => names.map((name) => `<li style="padding:10px;cursor:grab">${name}</li>`).join("");
document.body.innerHTML = `<ul id="native">${items("Apple", "Pear", "Plum")}</ul><ul id="pointer">${items("Red", "Green", "Blue")}</ul>
  <div id="story" contenteditable role="textbox" aria-label="Story"></div><div id="rows"></div><p role="status"></p>`;

Sortable.create(document.querySelector("#native"));
Sortable.create(document.querySelector("#pointer"), { forceFallback: true });

const editor = createEditor({ onError: reportError });
editor.setRootElement(document.querySelector("#story"));
registerRichText(editor);
window.story = () => editor.read(() => $getRoot().getTextContent());

const Row = ({ index, style }) => (
  <div style={style}>Row {index} <button onClick={() => (document.querySelector("[role=status]").textContent = `Picked ${index}`)}>Pick</button></div>
);
createRoot(document.querySelector("#rows")).render(<List rowComponent={Row} rowCount={10000} rowHeight={30} rowProps={{}} style={{ height: 150 }} />);
