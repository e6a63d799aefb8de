<p class="offer">Free delivery</p>

<style>
  .offer {
    color: green;
  }
</style>
