// Lists what is wrong with the page as it is laid out: sideways scrolling, unnamed controls, repeated ids and faint text.
(() => {
  const faults = new Set();
  const root = document.documentElement;
  const show = (element) => element.outerHTML.slice(0, 100);
  if (root.scrollWidth > root.clientWidth) {
    faults.add(`it scrolls sideways, being ${root.scrollWidth} wide`);
  }
  for (const table of document.querySelectorAll(".card > table")) {
    if (table.offsetWidth > table.parentElement.clientWidth + 1) {
      faults.add(`a table is cut off: ${table.innerText.slice(0, 60)}`);
    }
  }
  for (const name of document.querySelectorAll("tbody th:not(.rank)")) {
    if (name.offsetWidth < 80) {
      faults.add(`a name is squeezed into ${name.offsetWidth} pixels: ${name.innerText}`);
    }
  }
  for (const nav of document.querySelectorAll("nav")) {
    if (nav.scrollWidth > nav.clientWidth) {
      faults.add(`a row of links is cut off: ${nav.ariaLabel}`);
    }
  }
  if (document.querySelectorAll("h1").length !== 1) {
    faults.add("it has not one h1");
  }
  for (const control of document.querySelectorAll("a, button, select, textarea, input:not([type=hidden])")) {
    if (!(control.ariaLabel || control.labels?.length || (control.matches("a, button") && control.textContent.trim()))) {
      faults.add(`no name: ${show(control)}`);
    }
  }
  for (const { id } of document.querySelectorAll("[id]")) {
    if (document.querySelectorAll(`#${id}`).length > 1) {
      faults.add(`the id ${id} is repeated`);
    }
  }

  // A canvas blends colours as the page does.
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const blend = (colours) => {
    for (const colour of colours) {
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  // A listing has thousands of elements, and a handful of colours.
  const once = (work, known = new Map()) => (key) => known.get(key) ?? known.set(key, work(key)).get(key);
  const luminance = once((colours) => blend(colours.split(";")));
  const behind = once((element) => (element ? `${behind(element.parentElement)};${getComputedStyle(element).backgroundColor}` : "#0000"));
  for (const element of document.querySelectorAll("body *")) {
    if (element.checkVisibility() && [...element.childNodes].some((node) => node instanceof Text && node.data.trim())) {
      const ratio = luminance(behind(element)) / luminance(getComputedStyle(element).color);
      if (Math.max(ratio, 1 / ratio) < 4.5) {
        faults.add(`a contrast of ${Math.max(ratio, 1 / ratio).toFixed(2)}: ${element.tagName}.${element.className}`);
      }
    }
  }
  return [...faults];
})();
