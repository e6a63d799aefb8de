<script setup>
import { ref } from "vue";
const props = defineProps(["item", "token", "onRemove"]);
const count = ref(1);
function ignore() {}
function total() {
  return props.item.price.cents * count.value;
}
</script>
<template><div>
  <button id="dead" @click="onRemove">Remove</button>
  <button id="idle" @click.prevent="ignore">Keep</button>
  <button id="total" @click="total">Total</button>
  <span id="more" @click="count++">More</span> <p>{{ count }} in all</p>
</div></template>
