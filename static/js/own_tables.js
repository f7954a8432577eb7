/** Scrolls to the link to the user's running match, such as after they press Back at the table. */

const matchLink = document.querySelector(".own-table[data-phase=playing]");
// The browser would otherwise scroll back down to the button that started the match.
if (matchLink) history.scrollRestoration = "manual";

addEventListener("pageshow", (event) => {
  // The back-forward cache keeps the page as it was before the match began.
  if (event.persisted) location.reload();
  else matchLink?.scrollIntoView({ block: "center" });
});
