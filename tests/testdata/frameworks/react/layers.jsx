import { useState } from "react";
import { createPortal } from "react-dom";
import { createRoot } from "react-dom/client";
import Select from "react-select";

function Picker({ round }) {
  return <Select options={[]} placeholder={`Round ${round}`} />;
}

function App() {
  const [round, setRound] = useState(0);
  return (
    <main>
      <button id="next" onClick={() => setRound(round + 1)}>Next</button>
      <section onClick={() => {}}>{createPortal(<button id="in-portal">Close</button>, document.body)}</section>
      <Picker round={round} />
    </main>
  );
}

createRoot(document.querySelector("app-root")).render(<App />);
