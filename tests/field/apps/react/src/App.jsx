import Cart from "./Cart.jsx";
import Offer from "./Offer.jsx";

export default function App() {
  return (
    <main className="p-4">
      <h1>Shop</h1>
      <Cart />
      <Offer />
    </main>
  );
}
