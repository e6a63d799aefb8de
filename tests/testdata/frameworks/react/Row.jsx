import { memo, useState } from "react";

export const Row = memo(function Row({ item, onRemove }) {
  const [count, setCount] = useState(1);
  function ignore() {}
  function total() {
    return item.price.cents * count;
  }
  return (
    <div>
      <button id="dead" onClick={onRemove}>Remove</button>
      <button id="idle" onClick={ignore}>Keep</button>
      <button id="total" onClick={total}>Total</button>
      <span id="more" onClick={() => setCount(count + 1)}>More</span> <p>{count} in all</p>
    </div>
  );
});
