import { Component, Input, input, signal } from "@angular/core";

@Component({ selector: "app-row", templateUrl: "./row.html" })
export class Row {
  ignore() {}
  total() {
    return this.item().price!.cents * this.count();
  }
  item = input.required<{ sku: string; price?: { cents: number } }>();
  @Input() token = "";
  count = signal(1);
}
