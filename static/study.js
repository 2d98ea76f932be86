// Keys, a moment to undo, and votes that survive a dropped connection. The forms work without any of it.
"use strict";

const UNDO_MS = 1200;
const REDIRECT_MS = 2500;
const TIMEOUT_MS = 20000;
const LONGEST_WAIT_MS = 8000;
const STORAGE_KEY = `wordweave:${location.pathname}`;

const find = (selector) => document.querySelector(selector);
let shownAt, timer, vote, sending;

function keep(value) {
  try {
    if (value) localStorage.setItem(STORAGE_KEY, JSON.stringify(value));
    else localStorage.removeItem(STORAGE_KEY);
  } catch {} // storage is blocked with cookies; the vote is still retried while the page is open
}

function kept() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY));
  } catch {
    return null;
  }
}

function say(words, undoable = false) {
  find(".status [role=status]").textContent = words;
  find(".status").classList.toggle("shown", Boolean(words));
  find(".undo").hidden = !undoable;
}

function highlight(choice) {
  for (const button of document.querySelectorAll(".ballot button")) {
    button.classList.toggle("chosen", button.value === choice);
  }
}

function choose(button) {
  if (sending) return;
  clearTimeout(timer);
  const seconds = ((performance.now() - shownAt) / 1000).toFixed(3);
  vote = { ...Object.fromEntries(new FormData(button.form)), choice: button.value, seconds };
  keep(vote);
  highlight(vote.choice);
  say(button.dataset.said, true);
  timer = setTimeout(send, UNDO_MS);
}

function undo() {
  if (sending) return;
  clearTimeout(timer);
  keep((vote = null));
  highlight(null);
  say("");
  find("h1").focus({ preventScroll: true });
}

async function post(form) {
  const values = new URLSearchParams(vote);
  const signal = AbortSignal.timeout?.(TIMEOUT_MS);
  const response = await (form.method === "get"
    ? fetch(`${form.action}?${values}`, { signal })
    : fetch(form.action, { method: "POST", body: values, signal }));
  if (response.status >= 500 || response.status === 429) throw new Error("not saved");
  const main = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main#main");
  if (!main) throw new Error("not our page"); // a captive portal, say
  return main;
}

// The server counts a repeated vote once, so it is always safe to send again.
async function send() {
  if (sending) return;
  clearTimeout(timer);
  sending = true;
  say("Saving…");
  for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    try {
      find("main").replaceWith(await post(find(".ballot")));
      break;
    } catch {
      say("Not saved yet. We have your choice and will keep trying.");
      await new Promise((resume) => {
        setTimeout(resume, wait);
        addEventListener("online", resume, { once: true });
      });
    }
  }
  keep(null);
  begin();
  scrollTo(0, 0);
  (find("[autofocus]") ?? find("h1")).focus({ preventScroll: true });
}

function begin() {
  shownAt = performance.now();
  vote = null;
  sending = false;
  find(".keys")?.removeAttribute("hidden");
  const exit = find("[data-redirect]");
  if (exit) setTimeout(() => exit.click(), REDIRECT_MS);
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".ballot") || !event.submitter) return;
  event.preventDefault();
  choose(event.submitter);
});

document.addEventListener("click", (event) => {
  if (event.target.matches(".undo")) undo();
});

document.addEventListener("keydown", (event) => {
  if (!find(".ballot") || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // On a keyboard for another script, go by the key's position.
  const key = (/^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
  if (key === "enter" && vote && !event.target.matches(".undo, button:not(.chosen)")) {
    event.preventDefault();
    return send();
  }
  const button = [...document.querySelectorAll("[data-keys]")].find((one) => one.dataset.keys.split(" ").includes(key));
  if (button && !button.hidden) {
    event.preventDefault();
    button.click();
  }
});

begin();
const unsent = kept();
if (unsent?.token && unsent.token === find(".ballot [name=token]")?.value) {
  vote = unsent;
  highlight(vote.choice);
  send();
} else {
  keep(null);
}
