import Link from "next/link";
import Cart from "./Cart.jsx";
import Offer from "./Offer.jsx";

export default function Page() {
  return (
    <main>
      <h1>Shop</h1>
      <Cart />
      <Offer />
      <Link href="/about">About</Link>
    </main>
  );
}
