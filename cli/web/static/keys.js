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

// The next page can arrive between the two halves of a double tap or click. A page's clock starts at
// the tap that asked for it, so a tap this early is the second half. A key's click has no `detail`.
const DOUBLE_TAP_MS = 500;
document.addEventListener("click", (event) => {
  const isSecondHalf = event.detail > 0 && event.timeStamp < DOUBLE_TAP_MS;
  if (isSecondHalf && event.target.closest("button")) event.preventDefault();
});

// If the next page is slow, the second half lands on this one.
let sentAt = 0;
document.addEventListener("submit", (event) => {
  if (Date.now() - sentAt < 2000) event.preventDefault();
  else sentAt = Date.now();
});
