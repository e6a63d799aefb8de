// Links Angular's own packages as they load, which its CLI would do with Babel.
import "@angular/compiler";
import "zone.js";
import { bootstrapApplication } from "@angular/platform-browser";
import { Cart } from "./cart";

bootstrapApplication(Cart);
