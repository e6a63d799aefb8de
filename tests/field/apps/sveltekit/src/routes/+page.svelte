<script>
  import Cart from "./Cart.svelte";
  import Offer from "./Offer.svelte";
</script>

<main>
  <h1>Shop</h1>
  <Cart />
  <Offer />
  <a href="/about">About</a>
</main>
