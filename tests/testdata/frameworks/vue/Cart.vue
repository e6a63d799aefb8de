<script setup>
import Row from "./Row.vue";
</script>

<template>
  <main>
    <Row :item="{ sku: 'TEA-9' }" token="a1b2c3d4e5f6g7h8i9j0" />
  </main>
</template>
