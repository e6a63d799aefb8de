// A form of web components.
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/radio-group/radio-group.js";
import "@shoelace-style/shoelace/dist/components/radio/radio.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/components/textarea/textarea.js";
import theme from "@shoelace-style/shoelace/dist/themes/light.styles.js";

document.body.innerHTML = `<style>${theme.cssText}</style><form>
  <sl-input name="name" label="Name"></sl-input>
  <sl-textarea name="about" label="About"></sl-textarea>
  <sl-select name="pet" label="Pet"><sl-option value="cat">Cat</sl-option><sl-option value="dog">Dog</sl-option></sl-select>
  <sl-checkbox name="agree">I agree</sl-checkbox>
  <sl-switch name="news">News</sl-switch>
  <sl-radio-group name="plan" label="Plan"><sl-radio value="free">Free</sl-radio><sl-radio value="paid">Paid</sl-radio></sl-radio-group>
  <sl-button type="submit">Join</sl-button>
</form><p role="status"></p>`;

document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  document.querySelector("p").textContent = new URLSearchParams([...new FormData(event.target)].sort());
};
