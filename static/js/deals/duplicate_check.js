/** `<deal-check data-game data-match>`: checks a duplicate deal after its round, on any page. */

import { GAMES } from "../games/index.js";
import { createDealCheck } from "./label.js";
import { findFinishedMatch, verifyDeal } from "./verifier.js";

class DealCheck extends HTMLElement {
  async connectedCallback() {
    // A browser that did not play the deal has nothing to compare, and says nothing.
    const match = findFinishedMatch(this.dataset.match ?? "");
    const dealing = match && (await GAMES[this.dataset.game ?? ""]?.load())?.game.dealing;
    if (match && dealing) this.replaceChildren(createDealCheck(verifyDeal(match, dealing)));
  }
}

customElements.define("deal-check", DealCheck);
