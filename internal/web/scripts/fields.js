// Copies a new secret at a click, and offers the reader's own time zone for a new round.
(() => {
  for (const button of document.querySelectorAll("[data-copy]")) {
    const field = document.getElementById(button.dataset.copy);
    button.hidden = false;
    button.addEventListener("click", async () => {
      field.select();
      // Plain HTTP has no clipboard.
      await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
      button.textContent = "Copied";
    });
  }

  const zone = document.querySelector("[list=zones]");
  if (zone) {
    zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
    zone.list.append(...Intl.supportedValuesOf("timeZone").map((name) => new Option(name)));
  }
})();
