/** Copies the site's link on the admin's front page. */

const link = document.querySelector(".site-address input");
const button = document.querySelector(".site-address button");

if (link instanceof HTMLInputElement && button instanceof HTMLElement) {
  const label = button.textContent;
  button.addEventListener("click", () => {
    link.select();
    // Plain HTTP, as on a home network, has no clipboard API.
    if (!document.execCommand("copy")) return;
    button.textContent = button.dataset.copied ?? label;
    setTimeout(() => button.replaceChildren(label ?? ""), 2000);
  });
}
