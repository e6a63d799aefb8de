import { Row } from "./Row.jsx";

export function Cart() {
  return (
    <main>
      <Row item={{ sku: "TEA-9" }} token="a1b2c3d4e5f6g7h8i9j0" />
    </main>
  );
}
