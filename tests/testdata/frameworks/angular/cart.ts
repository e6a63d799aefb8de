import { Component } from "@angular/core";
import { Row } from "./row";

@Component({
  selector: "app-root",
  imports: [Row],
  template: `<main><app-row [item]="{ sku: 'TEA-9' }" token="a1b2c3d4e5f6g7h8i9j0" /></main>`,
})
export class Cart {}
