<script>
  let { item, onRemove } = $props();
  let count = $state(1);

  function ignore() {}
  function total() {
    return item.price.cents * count;
  }
</script>
<div>
  <button id="dead" onclick={onRemove}>Remove</button>
  <button id="idle" onclick={ignore} onmouseenter={ignore}>Keep</button>
  <button id="total" onclick={total}>Total</button>
  <span id="more" onclick={() => count++}>More</span> <p>{count} in all</p>
</div>
