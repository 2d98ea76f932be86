// Live figures, copying and other conveniences. The admin pages work without them.
"use strict";

function keepLive(region) {
  setTimeout(async () => {
    let current = region;
    const inUse = () => region.querySelector(":focus, :popover-open") || !getSelection().isCollapsed;
    if (!document.hidden && !inUse()) {
      try {
        const response = await fetch(location.href);
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        const fresh = page.getElementById(region.id);
        if (response.status < 500 && !fresh) return location.reload(); // it has been made, or the login has ended
        if (fresh && !inUse()) {
          const left = region.querySelector(".scroll")?.scrollLeft;
          region.replaceWith((current = fresh));
          fresh.querySelector(".scroll")?.scrollTo(left, 0);
        }
      } catch {} // the next round will try again
    }
    keepLive(current);
  }, 1000 * region.dataset.live);
}
document.querySelectorAll("[data-live]").forEach(keepLive);

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

for (const button of document.querySelectorAll("[data-add-pair]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const pair = button.previousElementSibling.cloneNode(true);
    for (const box of pair.querySelectorAll("textarea")) box.value = "";
    button.before(pair);
    pair.querySelector("textarea").focus();
  });
}

// Say so before a long upload that the server would refuse.
for (const input of document.querySelectorAll("[data-most-bytes] [type=file]")) {
  const most = Number(input.form.dataset.mostBytes);
  input.addEventListener("change", () => {
    input.setCustomValidity(input.files[0]?.size > most ? `The limit is ${most / 2 ** 20} MB.` : "");
    input.reportValidity();
  });
}
