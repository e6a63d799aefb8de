import { python } from "@codemirror/lang-python";
import { placeholder } from "@codemirror/view";
import { basicSetup, EditorView } from "codemirror";

window.editor = new EditorView({
  doc: Array.from({ length: 600 }, (_, i) => `line_${i + 1} = ${i + 1}`).join("\n"),
  extensions: [basicSetup, python(), placeholder("Write code"), EditorView.theme({ "&": { height: "300px" } })],
  parent: document.body,
});
