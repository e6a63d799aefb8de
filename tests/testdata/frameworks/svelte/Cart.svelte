<script>
  import Row from "./Row.svelte";
  let item = $state({ sku: "TEA-1" });
  item.sku = "TEA-9";
</script>
<main><Row {item} token="a1b2c3d4e5f6g7h8i9j0" /><i onclick={() => (item = {})}></i></main>
