export default function Offer() {
  return <p className="offer">Free delivery</p>;
}
