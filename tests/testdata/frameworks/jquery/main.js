import $ from "jquery";

const item = { sku: "TEA-9" };
let count = 1;
function ignore() {}
function total() {
  return item.price.cents * count;
}
$("app-root").html(`<div>
  <button id="dead">Remove</button>
  <button id="idle">Keep</button>
  <button id="total">Total</button>
  <span id="more">More</span> <p>1 in all</p>
</div>`);
$(document).on("click", "#idle", ignore);
$("#total").one("click", total);
$("app-root").on("click", "#more", () => $("p").text(`${++count} in all`));
