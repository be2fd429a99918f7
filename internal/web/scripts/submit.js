// Puts a dropped or chosen file into the submit page's editor, and refuses one that is too large before it is sent.
(() => {
  const form = document.getElementById("entry");
  if (!form) {
    return;
  }
  const { source, upload, file: name } = form.elements;
  const problem = document.getElementById("file-problem");
  const limit = Number(form.dataset.limit);

  const refuse = (why) => {
    problem.textContent = why;
    problem.hidden = !why;
    return Boolean(why);
  };
  const excess = (blob) => (blob.size > limit ? form.dataset.tooLarge : "");

  // A file's text goes into the editor, and is sent from there.
  const take = ([file, ...more]) => {
    upload.value = "";
    if (!file || refuse(more.length ? "an entry is one file; drop it alone" : excess(file))) {
      return;
    }
    const reader = new FileReader();
    reader.addEventListener("loadend", () => {
      if (!refuse(reader.result ? "" : `nothing could be read from ${file.name}; it is empty, or a folder`)) {
        name.value = file.name;
        source.value = reader.result;
        document.getElementById("announcer").textContent = `${file.name} is ready to send.`;
      }
    });
    reader.readAsText(file);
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
  source.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      form.requestSubmit();
    }
  });
  form.addEventListener("submit", (event) => {
    if (refuse(excess(new Blob([source.value])))) {
      event.preventDefault();
      problem.scrollIntoView({ block: "center" });
    }
  });
})();
