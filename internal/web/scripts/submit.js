// Puts a dropped or chosen file into the submit page's editor, and refuses one that is too large before it is sent.
(() => {
  const form = document.getElementById("entry");
  if (!form) {
    return;
  }
  const { source, upload, file: name } = form.elements;
  const problem = document.getElementById("file-problem");
  const limit = Number(form.dataset.limit);

  const fits = (blob) => {
    problem.hidden = blob.size <= limit;
    problem.textContent = problem.hidden ? "" : form.dataset.tooLarge;
    return problem.hidden;
  };

  // What is not plain UTF-8 stays an upload, for the server to decode or refuse.
  const take = async (files) => {
    const [file] = files;
    if (!file || !fits(file)) {
      upload.value = "";
      return;
    }
    const text = await file.text();
    name.value = file.name;
    if (/[\0\uFFFD]/.test(text)) {
      upload.files = files;
      source.value = "";
    } else {
      upload.value = "";
      source.value = text;
    }
    document.getElementById("announcer").textContent = `${file.name} is ready to send.`;
  };

  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (carriesFiles(event)) {
      event.preventDefault();
      form.classList.add("dropping");
    }
  });
  addEventListener("dragleave", () => form.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (carriesFiles(event)) {
      event.preventDefault();
      form.classList.remove("dropping");
      take(event.dataTransfer.files);
    }
  });
  upload.addEventListener("change", () => take(upload.files));
  source.addEventListener("input", () => {
    upload.value = "";
  });
  source.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      form.requestSubmit();
    }
  });
  form.addEventListener("submit", (event) => {
    if (!fits(new Blob([source.value]))) {
      event.preventDefault();
      problem.scrollIntoView({ block: "center" });
    }
  });
})();
