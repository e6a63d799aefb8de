// @ts-check

/** @typedef {{ name: string, quantity: number, price: { cents: number } }} Item */

/** @param {Item} item */
function lineTotal(item) {
  return item.price.cents * item.quantity;
}

/** @param {string} id @param {string} text */
function show(id, text) {
  document.getElementById(id)?.replaceChildren(text);
}

async function showCart() {
  /** @type {Item[]} */
  const items = await (await fetch("api/cart.json")).json();
  for (const item of items) {
    const line = document.createElement("li");
    line.textContent = `${item.quantity} × ${item.name}`;
    document.getElementById("items")?.append(line);
  }
  const cents = items.map(lineTotal).reduce((sum, line) => sum + line);
  show("total", `$${(cents / 100).toFixed(2)}`);
}

async function showDelivery() {
  const response = await fetch("api/delivery.json");
  show("delivery", response.ok ? (await response.json()).day : "unknown");
}

showCart();
showDelivery();
