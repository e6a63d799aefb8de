<script setup>
import Cart from "./Cart.vue";
import Offer from "./Offer.vue";
</script>

<template>
  <main>
    <h1>Shop</h1>
    <Cart />
    <Offer />
  </main>
</template>
