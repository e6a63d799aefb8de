<script>
  let count = $state(0);
</script>

<button id="add" onclick={() => count++}>Add</button>
<p>In the cart: {count}</p>
