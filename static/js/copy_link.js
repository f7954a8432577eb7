/** Copies the link in a page's `.copy-link` box. */

const link = document.querySelector(".copy-link input");
const button = document.querySelector(".copy-link button");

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
