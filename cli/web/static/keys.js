// A key presses the button or link that names it. Every page also works without this.
document.addEventListener("keydown", (event) => {
  const isTaken = event.target.closest(event.key === "Enter" ? "a, button, input" : "input");
  if (isTaken || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  for (const control of document.querySelectorAll("[aria-keyshortcuts]")) {
    const keys = control.getAttribute("aria-keyshortcuts").toLowerCase().split(" ");
    if (keys.includes(event.key.toLowerCase())) {
      event.preventDefault();
      control.click();
    }
  }
});

// The second half of a double click must do nothing: neither on this page, nor on the next one, which
// can arrive between the two halves.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && performance.now() < 500 && event.target.closest("button")) event.preventDefault();
});
let sentAt = 0;
document.addEventListener("submit", (event) => {
  if (Date.now() - sentAt < 2000) event.preventDefault();
  else sentAt = Date.now();
});
