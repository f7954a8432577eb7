// Shows the "browser too old" notice. This must run in any browser, so it uses no new syntax.
// `:is()` came with Chrome 88, and `<dialog>` with Safari 15.4 and Firefox 98.

if (!("HTMLDialogElement" in window && CSS.supports("selector(:is(a))"))) {
  /** @type {Element} */ (document.querySelector(".old-browser")).removeAttribute("hidden");
}
