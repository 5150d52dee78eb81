// Every page also works without this script.

// A key presses the button or link that names it.
document.addEventListener("keydown", (event) => {
  const isTaken = event.target.closest(event.key === "Enter" ? "a, button, input, summary" : "input");
  if (isTaken || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  for (const control of document.querySelectorAll("[aria-keyshortcuts]")) {
    const keys = control.getAttribute("aria-keyshortcuts").toLowerCase().split(" ");
    if (keys.includes(event.key.toLowerCase())) {
      event.preventDefault();
      control.click();
    }
  }
});

// The next page can arrive between the two halves of a double tap or click, so a tap that follows
// another so soon is dropped. A page's clock starts at the tap that asked for it. A key's click has
// no `detail`.
const DOUBLE_TAP_MS = 500;
let lastTap = 0;
document.addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest("button")) return;
  if (event.timeStamp - lastTap < DOUBLE_TAP_MS) event.preventDefault();
  else lastTap = event.timeStamp;
});

async function load(address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { page, address: new URL(response.url), status: response.status };
}

function show({ page, address }) {
  if (address.pathname !== location.pathname && !address.pathname.endsWith("/count")) {
    location.replace(address);
    return;
  }
  document.title = page.title;
  document.body.replaceWith(page.body);
}

// A move replaces the page in place. It adds nothing to the history, so Back leaves the table.
let isSending = false;
let sent = 0;
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  sent += 1;
  const fields = new URLSearchParams(new FormData(form));
  if (event.submitter?.name) fields.set(event.submitter.name, event.submitter.value);
  try {
    const isMove = form.method === "post";
    const loaded = await (isMove ? load(form.action, { method: "POST", body: fields }) : load(`${form.action}?${fields}`));
    show(loaded);
    history.replaceState(null, "", location.pathname + loaded.address.search);
    scrollTo(0, 0);
    document.querySelector("[autofocus]")?.focus({ preventScroll: !document.querySelector(".quiz") });
  } catch {
    location.reload(); // the browser then says what is wrong, and no move is made twice
  }
  isSending = false;
});

// A page that is waiting for news keeps itself current, unless its reader has opened a part of it.
const REFRESH_MS = 1000;
const isLive = () => !isSending && document.querySelector("main[data-refresh]:not(:has(details[open]))");
async function refresh() {
  const sentBefore = sent;
  const loaded = isLive() && (await load(location.href).catch(() => null));
  const main = isLive();
  // An error may pass, so the page stays and looks again. A sign-in that has run out will not.
  const fresh = loaded && [200, 403].includes(loaded.status) && loaded.page.querySelector("main");
  if (fresh && main && sent === sentBefore && fresh.outerHTML !== main.outerHTML) show(loaded);
  setTimeout(refresh, REFRESH_MS);
}
setTimeout(refresh, REFRESH_MS);
