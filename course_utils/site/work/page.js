// A chapter's editors, and the progress on the home page.
const NOT_SAVED =
  "Not saved: this browser's storage is full or blocked. Download your work before you leave.";
const CHANGED = "This exercise has changed since you began it. It now starts like this";
const KEYS = "Shift+Enter checks. Esc, then Tab, leaves the editor.";
const button = (textContent, onclick) => make("button", { type: "button", textContent, onclick });

class Answer {
  unsaved = false;
  passed = false;

  constructor(chapter, place) {
    this.chapter = chapter;
    this.name = place.dataset.cell;
    this.slot = chapter.data.slots[this.name];
    this.released = this.slot.head + this.slot.stub;
    this.begunFrom = this.released;
    this.checked = chapter.data.checked.includes(this.name);
    const label = `Your answer to ${this.name}`;
    const check = () => this.checked && this.check();
    this.editor = "code" in place.dataset ? codeEditor(label, check) : proseEditor(label);
    this.editor.box.value = this.slot.stub;
    this.editor.box.addEventListener("input", () => this.edited());
    this.warning = make("p", { className: "warning", role: "alert" });
    const stub = make("pre", {}, this.slot.stub);
    this.change = make("details", { className: "changed" }, make("summary", {}, CHANGED), stub);
    this.result = make("div", { className: "result", role: "status" });
    this.stop = Object.assign(button("Stop", () => chapter.runner.stop()), { disabled: true });
    const buttons = make("p", { className: "buttons" });
    if (this.checked) buttons.append(button("Check", check), this.stop, make("span", {}, KEYS));
    if ("code" in place.dataset) buttons.append(button("Start again", () => this.startAgain()));
    place.append(this.change, this.editor.element, buttons, this.warning, this.result);
  }

  get text() {
    return this.editor.box.value;
  }

  get begun() {
    return this.text !== this.slot.stub;
  }

  /** Show what the store holds, unless there is newer work here that it would not take. */
  follow(saved) {
    if (this.unsaved) return;
    const text = saved?.text ?? this.slot.stub;
    if (text !== this.text) [this.editor.box.value, this.result.textContent] = [text, ""];
    this.begunFrom = saved?.stub ?? this.released;
    this.change.hidden = this.begunFrom === this.released;
    this.passed = Boolean(saved?.passed);
    if (this.passed && this.change.hidden && !this.result.textContent) {
      this.show({ status: "passed", text: `✓ ${this.name}` });
    }
    this.editor.fit();
  }

  write(text) {
    this.editor.box.value = text;
    this.edited();
  }

  edited() {
    this.passed = false;
    this.result.dataset.status = "old";
    this.editor.fit();
    this.save();
  }

  save() {
    const answer = this.begun && { text: this.text, stub: this.begunFrom, passed: this.passed };
    this.unsaved = !store(this.chapter.data.key, this.name, answer) && this.begun;
    this.warning.textContent = this.unsaved ? NOT_SAVED : "";
  }

  startAgain() {
    if (this.begun && !confirm("Replace your answer with the stub?")) return;
    this.begunFrom = this.released;
    [this.change.hidden, this.result.textContent] = [true, ""];
    this.write(this.slot.stub);
  }

  async check() {
    if (!this.stop.disabled) return;
    const text = this.text;
    const say = (words) => this.show({ status: "waiting", text: words });
    this.stop.disabled = false;
    say("Starting…");
    const answers = Object.fromEntries(this.chapter.texts());
    const reply = await this.chapter.runner.check(this.name, answers, say);
    if (document.activeElement === this.stop) this.editor.box.focus();
    this.stop.disabled = true;
    if (reply.lacks) return this.offerNotebook(reply.lacks);
    this.show(reply);
    if (text !== this.text) return void (this.result.dataset.status = "old");
    this.passed = reply.status === "passed";
    if (this.passed) [this.begunFrom, this.change.hidden] = [this.released, true];
    this.save();
  }

  show({ status, text, printed }) {
    const [heading, ...lines] = text.replace(/^ {2}/gm, "").split("\n");
    const verdict = make("pre", {}, make("strong", {}, heading), ["", ...lines].join("\n"));
    this.result.dataset.status = status;
    this.result.replaceChildren(printed ? make("pre", {}, printed) : "", verdict);
  }

  offerNotebook(why) {
    const link = make("a", { href: this.chapter.data.handout, download: "" }, "Download the notebook");
    const work = button("download your work", () => this.chapter.download());
    this.result.dataset.status = "lacking";
    const words = [`${why} `, link, " to use Jupyter, and ", work, " to replace its blank copy."];
    this.result.replaceChildren(make("p", {}, ...words));
  }
}

class Chapter {
  constructor(data) {
    this.data = data;
    this.runner = new Runner(data);
    this.answers = [...document.querySelectorAll(".work")].map((place) => new Answer(this, place));
    this.earlier = document.getElementById("earlier-work");
    for (const place of document.querySelectorAll(".carry")) this.addButtons(place);
    followStore(() => this.follow());
    addEventListener("beforeunload", (event) => {
      if (this.answers.some((answer) => answer.unsaved)) event.preventDefault();
    });
  }

  addButtons(place) {
    const said = make("span", { role: "status" });
    const input = make("input", { type: "file", accept: ".ipynb", hidden: true });
    input.onchange = async () => {
      said.textContent = await this.load(input.files[0]).catch(String);
      input.value = "";
    };
    const load = button("Load a notebook", () => input.click());
    place.append(button("Download my work", () => this.download()), load, input, said);
  }

  follow() {
    const saved = stored(this.data.key);
    for (const answer of this.answers) answer.follow(saved.get(answer.name));
    this.orphans = [...saved].filter(([name]) => !this.data.slots[name]).map(([name, { text }]) => [name, text]);
    this.earlier.hidden = !this.orphans.length;
    this.earlier.lastElementChild.textContent = this.orphans.map(([, text]) => text).join("\n\n");
  }

  texts() {
    return new Map(this.answers.filter((each) => each.begun).map((each) => [each.name, each.text]));
  }

  download() {
    download(`${this.data.name}.ipynb`, asNotebook(this.data, new Map([...this.texts(), ...this.orphans])));
  }

  async load(file) {
    const { answers, left } = await readNotebook(this.data, file);
    const fresh = this.answers.filter((each) => answers.has(each.name) && answers.get(each.name) !== each.text);
    const replaced = fresh.filter((each) => each.begun).map((each) => each.name);
    if (replaced.length && !confirm(`Replace your answers here to ${replaced.join(", ")}?`)) {
      return "Nothing was loaded.";
    }
    for (const answer of fresh) answer.write(answers.get(answer.name));
    return `Answers loaded: ${answers.size}.${left ? ` Cells of your own, which have no place here: ${left}.` : ""}`;
  }
}

function showProgress(place) {
  const [saved, names] = [stored(place.dataset.chapter), JSON.parse(place.dataset.exercises)];
  const value = names.filter((name) => saved.get(name)?.passed).length;
  const bar = make("progress", { value, max: names.length, ariaHidden: "true" });
  place.replaceChildren(...(saved.size ? [bar, `${value} of ${names.length} passed`] : []));
}

const data = document.getElementById("chapter-data");
if (data) new Chapter(JSON.parse(data.textContent));
followStore(() => document.querySelectorAll("[data-exercises]").forEach(showProgress));
