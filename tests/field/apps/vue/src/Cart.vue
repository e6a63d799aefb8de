<script setup>
import { ref } from "vue";

const count = ref(0);
</script>

<template>
  <button id="add" @click="count++">Add</button>
  <p>In the cart: {{ count }}</p>
</template>
