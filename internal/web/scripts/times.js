// Shows moments in the reader's own time zone, and counts down to a round's next one.
(() => {
  const local = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const two = (n) => String(Math.floor(n)).padStart(2, "0");

  const countDown = () => {
    for (const time of document.querySelectorAll("time.countdown")) {
      const seconds = Math.max(0, (new Date(time.dateTime) - Date.now()) / 1000);
      const days = seconds >= 86400 ? `${Math.floor(seconds / 86400)}d ` : "";
      time.textContent = `${days}${two((seconds / 3600) % 24)}h ${two((seconds / 60) % 60)}m ${two(seconds % 60)}s`;
      time.parentElement.hidden = false;
    }
  };

  const show = () => {
    for (const time of document.querySelectorAll("time.local")) {
      time.textContent = local.format(new Date(time.dateTime));
    }
    countDown();
  };
  show();
  addEventListener("refreshed", show);
  setInterval(countDown, 1000);
})();
