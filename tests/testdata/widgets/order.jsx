// An order form made of common React widgets. What it submits is its own state, not the DOM's.
import * as Dialog from "@radix-ui/react-dialog";
import * as Menu from "@radix-ui/react-select";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";
import AsyncSelect from "react-select/async";

const options = (...labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const cities = options("Bergen", "Berlin", "Bern");

function Editor({ onChange }) {
  const box = useRef();
  useEffect(() => {
    const view = new EditorView(box.current, {
      state: EditorState.create({ schema, doc: schema.node("doc", null, schema.node("paragraph", null, schema.text("Old note"))), plugins: [keymap(baseKeymap)] }),
      attributes: { role: "textbox", "aria-label": "Note", style: "white-space: pre-wrap" },
      dispatchTransaction(transaction) {
        view.updateState(view.state.apply(transaction));
        onChange(view.state.doc.textBetween(0, view.state.doc.content.size, "|"));
      },
    });
  }, []);
  return <div ref={box} />;
}

function Order() {
  const [order, setOrder] = useState({ name: "", day: "", gift: false });
  const [status, setStatus] = useState("");
  const set = (key) => (value) => setOrder((old) => ({ ...old, [key]: value }));
  const send = async () => setStatus(await (await fetch("/order", { method: "POST", body: JSON.stringify(order, Object.keys(order).sort()) })).text());
  const findCities = (text) => new Promise((done) => setTimeout(done, 300, cities.filter((city) => city.label.includes(text))));
  return (
    <main>
      <label>Name <input value={order.name} onChange={(e) => set("name")(e.target.value)} /></label>
      <label>Day <input type="date" value={order.day} onChange={(e) => set("day")(e.target.value)} /></label>
      <label><input type="checkbox" checked={order.gift} onChange={(e) => set("gift")(e.target.checked)} /> Gift wrap</label>
      <label htmlFor="country">Country</label>
      <Select inputId="country" options={options("Niger", "Nigeria", "Norway", "New Zealand")} onChange={(o) => set("country")(o.value)} />
      <AsyncSelect aria-label="City" loadOptions={findCities} onChange={(o) => set("city")(o.value)} />
      <Select aria-label="Speed" isSearchable={false} options={options("Slow", "Fast")} onChange={(o) => set("speed")(o.value)} />
      <Menu.Root onValueChange={set("size")}>
        <Menu.Trigger aria-label="Size"><Menu.Value placeholder="Choose" /></Menu.Trigger>
        <Menu.Portal>
          <Menu.Content style={{ background: "white" }}>
            <Menu.Viewport>
              {options("Small", "Large").map((o) => <Menu.Item key={o.value} value={o.value}><Menu.ItemText>{o.label}</Menu.ItemText></Menu.Item>)}
            </Menu.Viewport>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      <Editor onChange={set("note")} />
      <Dialog.Root>
        <Dialog.Trigger>Review</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0008" }} />
          <Dialog.Content aria-describedby={undefined} style={{ position: "fixed", top: "30%", left: "40%", background: "white" }}>
            <Dialog.Title>Send it?</Dialog.Title>
            <Dialog.Close onClick={send}>Confirm</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <p role="status">{status}</p>
    </main>
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<Order />);
