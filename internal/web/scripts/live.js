// Keeps the part of a page that has data-live up to date, by server-sent events.
(() => {
  const part = document.querySelector("[data-live]");
  if (!part) {
    return;
  }
  const announcer = document.getElementById("announcer");
  const retryMilliseconds = 15000;
  const news = () => part.querySelector("[data-news]")?.dataset.news ?? "";
  const phase = () => part.querySelector("[data-phase]")?.dataset.phase;
  const firstPhase = phase();
  const rows = () => [...part.querySelectorAll("[data-row]")];
  const stops = (href) => [...part.querySelectorAll("a, [tabindex]")].filter((stop) => stop.href === href);
  let source;

  // The page may be the answer to a form, which location.reload would send again.
  const reload = () => {
    source.close();
    location.replace(part.dataset.live.slice("/live".length));
  };

  // Keeps the keyboard's place, marks new rows, and tells a screen reader only what is news.
  const replace = (event) => {
    const known = new Set(rows().map((row) => row.dataset.row));
    const told = news();
    const focused = document.activeElement;
    const place = stops(focused.href).indexOf(focused);
    part.innerHTML = event.data;
    part.dataset.seen = event.lastEventId;
    stops(focused.href)[place]?.focus({ preventScroll: true });
    for (const row of rows()) {
      row.classList.toggle("changed", !known.has(row.dataset.row));
    }
    if (news() !== told) {
      announcer.textContent = news();
    }
    dispatchEvent(new Event("refreshed"));
    // The forms around the part are those of one phase.
    if (phase() !== firstPhase) {
      reload();
    }
  };

  // A browser has six connections to a server, so a hidden tab holds none.
  const connect = () => {
    source?.close();
    if (document.hidden) {
      return;
    }
    const address = new URL(part.dataset.live, location);
    address.searchParams.set("seen", part.dataset.seen ?? "");
    source = new EventSource(address);
    source.addEventListener("message", replace);
    source.addEventListener("reload", reload);
    // The browser reconnects by itself, unless a proxy has answered in the server's place.
    source.addEventListener("error", ({ target }) => {
      if (target.readyState === EventSource.CLOSED) {
        setTimeout(connect, retryMilliseconds);
      }
    });
  };
  document.addEventListener("visibilitychange", connect);
  // What a form does may bring a reload, which would cancel the form's own answer.
  addEventListener("submit", () => source?.close());
  connect();
})();
