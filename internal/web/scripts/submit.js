// Puts a dropped or chosen file into the submit page's editor, and refuses one that is too large before it is sent.
(() => {
  const form = document.getElementById("entry");
  if (!form) {
    return;
  }
  const { source, upload, file: name } = form.elements;
  const problem = document.getElementById("file-problem");
  const note = document.getElementById("file-note");
  const limit = Number(form.dataset.limit);

  const say = (where, text) => {
    where.textContent = text;
    where.hidden = !text;
  };
  const excess = (blob) => (blob.size > limit ? form.dataset.tooLarge : "");
  const forgetUpload = () => {
    upload.value = "";
    say(note, "");
  };

  const read = async (files) => {
    const refusal = files.length > 1 ? "an entry is one file; drop it alone" : excess(files[0]);
    if (refusal) {
      throw new Error(refusal);
    }
    const text = await files[0].text().catch(() => "");
    if (!text) {
      throw new Error(`nothing could be read from ${files[0].name}; it is empty, or a folder`);
    }
    return text;
  };

  // What is not plain UTF-8 stays an upload, for the server to decode or refuse, and the editor keeps its text.
  const take = async (files) => {
    let text;
    try {
      text = await read(files);
    } catch (refusal) {
      forgetUpload();
      say(problem, refusal.message);
      return;
    }
    say(problem, "");
    name.value = files[0].name;
    if (/[\0\uFFFD]/.test(text)) {
      upload.files = files;
      say(note, `${name.value} is not UTF-8, so it is not shown. It will be sent in place of the editor's text.`);
    } else {
      forgetUpload();
      source.value = text;
    }
    document.getElementById("announcer").textContent = `${name.value} is ready to send.`;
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
  upload.addEventListener("change", () => (upload.files.length ? take(upload.files) : forgetUpload()));
  source.addEventListener("input", forgetUpload);
  source.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      form.requestSubmit();
    }
  });
  form.addEventListener("submit", (event) => {
    say(problem, excess(new Blob([source.value])));
    if (!problem.hidden) {
      event.preventDefault();
      problem.scrollIntoView({ block: "center" });
    }
  });
})();
