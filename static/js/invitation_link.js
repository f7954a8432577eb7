/** Submits the invitation code that the host's link carries in its fragment. */

function submitCodeFromLink() {
  const input = document.querySelector("#invitation-code");
  const code = new URLSearchParams(`code=${location.hash.slice(1)}`).get("code");
  if (!(code && input instanceof HTMLInputElement)) return;
  // Out of the address bar, and so out of the history and of any link copied from there.
  history.replaceState(null, "", location.pathname + location.search);
  input.value = code;
  input.form?.submit();
}

submitCodeFromLink();
addEventListener("hashchange", submitCodeFromLink);
