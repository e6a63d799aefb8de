import { useState } from "react";

export default function Cart() {
  const [count, setCount] = useState(0);
  return (
    <section>
      <button id="add" onClick={() => setCount(count + 1)}>Add</button>
      <p>In the cart: {count}</p>
    </section>
  );
}
