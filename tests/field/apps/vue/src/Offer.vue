<template>
  <p class="offer">Free delivery</p>
</template>

<style scoped>
.offer {
  color: green;
}
</style>
