// The lab's page. It paints what Python sends, and sends back what the user does: see session.py.

/**
 * @typedef {{shown: string, meaning: string, keys: string, action: string, label: string}} Key
 * @typedef {{groups: Record<string, Key[]>, presets: string[]}} Table
 * @typedef {Record<"generation" | "population" | "settled" | "title" | "hint" | "speed" | "rule"
 *   | "name" | "topology" | "color", string> & Record<"birth" | "survive", boolean[]>
 *   & Record<"moving" | "welcoming" | "holding" | "selecting", boolean> & {lit: string[]}} State
 * @typedef {{png: string, corner: number[], pixel: number, staggered: boolean, background: string,
 *   notes: [number, string, string][]}} Picture
 * @typedef {{title: string, text?: string, problem?: string, options?: string[][], chosen?: number,
 *   fields?: string[][], buttons?: Record<string, string>,
 *   cards?: {label: string, note: string, tip?: string, png?: string}[]}} Dialog
 * @typedef {{page?: string, wake?: boolean, busy?: boolean, table?: Table, state?: State,
 *   picture?: Picture, dialog?: Dialog | null, news?: string, error?: string, clipboard?: string,
 *   download?: string[], report?: {subject: string, rows: string[][]}}} Answer
 * @typedef {(string | number | boolean | string[])[]} LabEvent
 */

const MOST_UNANSWERED = 6; // enough for smooth frames over a slow link
const PATIENCE_MILLISECONDS = 4000;
const NEWS_MILLISECONDS = 5000;
const LARGEST_FILE = 7e6; // bytes; as text, it must fit in a message
const SILENCE = "Python is not answering: it is busy, or it has stopped.";

// Where buttons go, by their actions. Every command is also in the panel.
const DOCK = ["reset", "step -1", "start_or_stop", "step 1", "shift_speed -1", "shift_speed 1"];
const TOOLS = ["tool draw", "tool select", "tool pan", "insert", "choose_state", "undo"];
const VIEW = ["zoom -1", "zoom 1", "fit"];
const FIRST_STEPS = ["insert", "soup", "open"];
const TURNS = ["turn rotate", "turn x", "turn y"];
const ON_SELECTION = ["copy", "cut", "delete", "identify"];
/** @type {Record<string, string>} */
const ICONS = {
  "start_or_stop": "M8 5v14l11-7z",
  "stop": "M8 5v14M16 5v14",
  "reset": "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  "step -1": "M6 6v12M18 6v12l-8-6z",
  "step 1": "M18 6v12M6 6v12l8-6z",
  "shift_speed -1": "M12 7l-5 5 5 5M18 7l-5 5 5 5",
  "shift_speed 1": "M12 7l5 5-5 5M6 7l5 5-5 5",
  "tool draw": "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  "tool select": "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M12 4v0M20 12v0M12 20v0M4 12v0",
  "tool pan": "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  "insert": "M11 4h2v2h-2zM18 11h2v2h-2zM4 18h2v2H4zM11 18h2v2h-2zM18 18h2v2h-2z",
  "choose_state": "M5 5h14v14H5z",
  "undo": "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  "zoom -1": "M5 12h14M12 5v14",
  "zoom 1": "M5 12h14",
  "fit": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  "toggle_panel": "M4 7h16M4 12h16M4 17h16",
};

/**
 * Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} settings its properties, or its classes
 * @param {(Node | string)[]} children
 */
function make(tag, settings = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof settings === "string" ? { className: settings } : settings);
  element.append(...children);
  return element;
}

/** @param {string} name */
function icon(name) {
  const innerHTML = `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
  return make("span", { innerHTML }).children[0];
}

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

/** The name that the table of commands has for a key. @param {KeyboardEvent} event */
function keyName({ key, ctrlKey, metaKey, shiftKey }) {
  const isNamed = key.length > 1;
  const name = key === " " ? "space" : isNamed ? key.toLowerCase().replace("arrow", "") : key;
  return (ctrlKey || metaKey ? "ctrl+" : shiftKey && isNamed ? "shift+" : "") + name;
}

/** The canvas, with its mouse, touches and wheel. */
class Board {
  canvas = make("canvas", { role: "img", ariaLabel: "The board" });
  /** @type {Map<number, number[]>} */
  touches = new Map();
  /** @type {LabEvent | undefined} a first touch, kept until it cannot be the start of a pinch */
  undecided;
  /** @type {[Picture, ImageBitmap] | undefined} */
  shown;
  decoding = Promise.resolve();

  /** @param {(...event: LabEvent) => void} send @param {() => boolean} hasWheel */
  constructor(send, hasWheel) {
    const { canvas, touches } = this;
    /** @param {MouseEvent} event */
    const placeOf = (event) => [Math.floor(event.offsetX), Math.floor(event.offsetY)];
    const decide = () => {
      if (this.undecided) send(...this.undecided);
      this.undecided = undefined;
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      touches.set(event.pointerId, placeOf(event));
      const press = ["press", ...placeOf(event), event.button === 0, event.shiftKey];
      this.undecided = touches.size === 1 ? press : undefined;
      if (event.pointerType !== "touch") decide();
      if (touches.size > 1) send("release");
      this.pinching = touches.size > 1;
    };
    canvas.onpointermove = (event) => {
      const [x, y] = placeOf(event), [oldX, oldY] = touches.get(event.pointerId) ?? [x, y];
      if (this.undecided && Math.hypot(x - oldX, y - oldY) < 10) return;
      decide();
      if (touches.has(event.pointerId)) touches.set(event.pointerId, [x, y]);
      const other = [...touches].find(([id]) => id !== event.pointerId)?.[1];
      if (!this.pinching) return send("point", x, y);
      send("slide", x - oldX, y - oldY);
      if (!other) return;
      const was = Math.hypot(oldX - other[0], oldY - other[1]);
      const is = Math.hypot(x - other[0], y - other[1]);
      send("zoom", Math.log2((was || 1) / (is || 1)), x, y);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      decide();
      touches.delete(event.pointerId);
      this.pinching &&= touches.size > 0;
      send("release");
    };
    canvas.onpointerleave = () => send("leave");
    canvas.oncontextmenu = (event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    canvas.addEventListener("wheel", (event) => {
      if (!hasWheel()) return;
      event.preventDefault();
      const levels = event.deltaY / (event.deltaMode ? 8 : event.ctrlKey ? 60 : 300);
      send("zoom", Math.max(Math.min(levels, 1), -1), ...placeOf(event));
    }, { passive: false });
    this.pinching = false;
  }

  /** @param {Picture} picture */
  show(picture) {
    const decoded = createImageBitmap(bytesOf(picture.png));
    this.decoding = this.decoding.then(async () => {
      const image = await decoded;
      this.shown?.[1].close();
      this.shown = [picture, image];
      this.paint();
    });
  }

  paint() {
    const { canvas } = this, pen = canvas.getContext("2d");
    if (!this.shown || !pen) return;
    const [{ corner, pixel, staggered, background, notes }, image] = this.shown;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio));
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    const [left, top, side] = [...corner, pixel].map((length) => length * devicePixelRatio);
    /** @param {number} row */
    const startOf = (row) => left - (staggered ? (row * side) / 2 : 0);
    canvas.style.background = background;
    pen.clearRect(0, 0, width, height);
    pen.imageSmoothingEnabled = side < 2;
    const rowsAtOnce = staggered ? 1 : image.height;
    for (let row = 0; row < image.height; row += rowsAtOnce) {
      pen.drawImage(image, 0, row, image.width, rowsAtOnce,
        startOf(row), top + row * side, image.width * side, rowsAtOnce * side);
    }
    if (pixel >= 6) { // lines part the cells: they are cut out of live ones, then drawn faintly
      const lines = new Path2D();
      for (let row = 0; row < image.height; row++) {
        const y = Math.round(top + row * side);
        lines.rect(0, y, width, 1);
        for (let column = 0; row % rowsAtOnce === 0 && column < image.width; column++) {
          lines.rect(Math.round(startOf(row) + column * side), y, 1, rowsAtOnce * side);
        }
      }
      pen.globalCompositeOperation = "destination-out";
      pen.fillStyle = "#000";
      pen.fill(lines);
      pen.globalCompositeOperation = "source-over";
      pen.fillStyle = `rgb(127 147 181 / ${Math.min(pixel / 100, 0.18)})`;
      pen.fill(lines);
    }
    pen.font = `600 ${side * 0.4}px system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    for (const [at, text, fate] of notes) {
      const row = Math.floor(at / image.width);
      const x = startOf(row) + (at % image.width) * side, y = top + row * side;
      pen.fillStyle = { born: "#2fbf7155", dies: "#ff6b6b" }[fate] ?? "transparent";
      pen.fillRect(x + 1, y + 1, side - 1, side - 1);
      pen.fillStyle = ["lives", "dies"].includes(fate) ? "#0c1016" : getComputedStyle(canvas).color;
      pen.fillText(text, x + side / 2, y + side / 2, side);
    }
  }
}

/** The controls around the board, and the talk with Python. */
class Lab {
  page = Math.random().toString(36);
  /** @type {LabEvent[]} */
  events = [];
  unanswered = 0;
  asking = 0;
  silence = 0;
  newsTimer = 0;
  busy = false;
  /** @type {Map<string, string>} the action of each key */
  actions = new Map();
  /** @type {((state: State) => void)[]} */
  updates = [];
  root = make("div", { className: "pylife-lab", tabIndex: 0 });
  controls = make("div", "controls");
  panel = make("aside", { className: "panel", hidden: true });
  toast = make("div", { className: "toast", role: "status" });
  alarm = make("div", { className: "toast error", role: "alert" });
  report = make("div", { className: "card report", hidden: true });
  shade = make("div", { className: "shade", hidden: true });
  rule = make("input", { ariaLabel: "Rule", placeholder: "Any rule, such as B36/S23" });
  chooser = make("input", { type: "file", hidden: true });
  board = new Board(this.send.bind(this), () => this.root.matches(":focus-within, body > *"));

  /** @param {HTMLElement} parent @param {(message: object) => void} post */
  constructor(parent, post) {
    const { root, chooser, board } = this;
    this.post = post;
    root.append(board.canvas, this.controls, this.report, this.panel, this.shade, chooser,
      make("div", "toasts", this.alarm, this.toast));
    root.dataset.lmSuppressShortcuts = "true"; // JupyterLab then leaves the keys to the lab
    root.onkeydown = (event) => this.onKey(event);
    root.onpaste = (event) => {
      if (event.target instanceof HTMLInputElement) return;
      event.stopPropagation();
      this.send("paste", event.clipboardData?.getData("text").slice(0, LARGEST_FILE + 1) ?? "");
    };
    root.ondragover = (event) => event.preventDefault();
    root.ondrop = (event) => {
      event.preventDefault();
      event.stopPropagation();
      this.upload(event.dataTransfer?.files[0]);
    };
    root.onpointerenter = () => this.sendSize();
    board.canvas.addEventListener("pointerdown", () => root.focus({ preventScroll: true }));
    chooser.onchange = () => this.upload(chooser.files?.[0]);
    this.report.onclick = () => (this.report.hidden = true);
    parent.append(root);
    new ResizeObserver(() => this.sendSize()).observe(board.canvas);
    new IntersectionObserver(([{ isIntersecting }]) => {
      this.inSight = isIntersecting;
      this.askSoon();
    }).observe(root);
    this.inSight = true;
    this.greet();
  }

  /** Starts the talk, or starts it again on a new connection. */
  greet() {
    this.unanswered = 0;
    this.events = [];
    this.sendSize();
    this.send("hello");
  }

  sendSize() {
    const { clientWidth, clientHeight } = this.board.canvas;
    if (clientWidth && clientHeight) this.send("size", clientWidth, clientHeight);
    this.board.paint();
  }

  /** @param {LabEvent} event */
  send(...event) {
    if (event[0] === "paste" && String(event[1]).length > LARGEST_FILE) return this.refuse();
    this.events.push(event);
    if (["press", "release", "do"].includes(String(event[0]))) this.ask();
    else this.askSoon();
  }

  /** A hidden page gets no animation frames, so it asks for nothing and the world waits. */
  askSoon() {
    this.asking ||= requestAnimationFrame(() => {
      this.asking = 0;
      this.ask();
      if (this.busy && this.inSight && this.unanswered < MOST_UNANSWERED) this.askSoon();
    });
  }

  ask() {
    if (this.unanswered >= MOST_UNANSWERED) return;
    if (!this.unanswered++) this.awaitAnswer();
    this.post({ page: this.page, events: this.events.splice(0) });
  }

  awaitAnswer() {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => {
      if (this.unanswered) this.alarm.textContent = SILENCE;
    }, PATIENCE_MILLISECONDS);
  }

  /** @param {Answer} answer */
  receive(answer) {
    if (answer.wake) this.askSoon();
    if (answer.page !== this.page) return;
    const { table, state, picture, dialog, news, error, clipboard, download, report } = answer;
    this.unanswered = Math.max(this.unanswered - 1, 0);
    this.awaitAnswer();
    this.busy = Boolean(answer.busy);
    if ((this.busy && this.inSight) || this.events.length) this.askSoon();
    if (this.alarm.textContent) this.alarm.textContent = "";
    if (table && !this.actions.size) this.build(table);
    if (state) for (const update of this.updates) update(state);
    if (picture) this.board.show(picture);
    if (dialog !== undefined) this.showDialog(dialog);
    if (error || news) this.tell(error || news || "", Boolean(error));
    if (clipboard) {
      navigator.clipboard?.writeText(clipboard).catch(() =>
        this.tell("The browser keeps its clipboard closed, but v pastes this copy here."));
    }
    if (download) {
      const href = URL.createObjectURL(bytesOf(download[1]));
      make("a", { href, download: download[0] }).click();
    }
    if (report) {
      const rows = report.rows.flatMap(([label, text]) =>
        [make("dt", {}, label), make("dd", {}, text)]);
      this.report.replaceChildren(make("h2", {}, report.subject, this.closer()),
        make("dl", {}, ...rows));
      this.report.hidden = false;
    }
  }

  closer() {
    const onclick = () => this.root.focus();
    return make("button", { className: "close", ariaLabel: "Close", onclick }, "×");
  }

  /** @param {string} text */
  tell(text, isError = false) {
    this.toast.textContent = text;
    this.toast.classList.toggle("error", isError);
    clearTimeout(this.newsTimer);
    this.newsTimer = setTimeout(() => this.toast.replaceChildren(), NEWS_MILLISECONDS);
  }

  refuse() {
    this.tell("The page takes up to 7 MB. Give a larger pattern to the lab as you start it.", true);
  }

  /** @param {File | undefined} file */
  upload(file) {
    if (!file) return;
    if (file.size > LARGEST_FILE) return this.refuse();
    const reader = new FileReader();
    reader.onload = () => this.send("upload", file.name, String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(file);
    this.chooser.value = "";
  }

  /** @param {string} action */
  perform(action) {
    const { panel } = this;
    this.toast.replaceChildren();
    this.root.focus({ preventScroll: true });
    if (action === "cancel") this.report.hidden = panel.hidden = true;
    if (action === "open") this.chooser.click();
    else if (action === "toggle_panel" || action === "help") panel.hidden = !panel.hidden;
    else if (action === "type_rule") {
      panel.hidden = false;
      this.rule.select();
    } else this.send("do", action);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const name = keyName(event), action = this.actions.get(name === "ctrl+c" ? "c" : name);
    const target = /** @type {HTMLElement} */ (event.target);
    if (name === "shift+enter" || event.altKey) return;
    event.stopPropagation();
    if (!this.shade.hidden) {
      if (name === "escape") this.send("reply", "cancel", 0, []);
      return;
    }
    const isTyping = target.matches("input, select") && name !== "escape";
    const isPressing = target.matches("button") && ["enter", "space"].includes(name);
    if (!action || isTyping || isPressing || name === "ctrl+v") return; // that is a paste event
    event.preventDefault();
    this.perform(action);
  }

  /** Shows a part of the state, and has its name as a class. @param {keyof State} part */
  readout(part) {
    const element = make("span", part);
    this.updates.push((state) => {
      if (element.textContent !== state[part]) element.textContent = `${state[part]}`;
    });
    return element;
  }

  /** @param {HTMLElement} element @param {(state: State) => boolean} isShown */
  shownIf(element, isShown) {
    this.updates.push((state) => element.toggleAttribute("hidden", !isShown(state)));
    return element;
  }

  /** @param {Key} key @param {(Node | string)[]} content */
  button({ action, meaning, shown, label }, ...content) {
    const onclick = () => this.perform(action), title = `${meaning} (${shown})`;
    const button = make("button", { title, ariaLabel: label || meaning, onclick }, ...content);
    this.updates.push(({ lit }) => button.classList.toggle("lit", lit.includes(action)));
    return button;
  }

  /** @param {Table} table */
  build(table) {
    const keys = Object.fromEntries(
      Object.values(table.groups).flat().map((key) => [key.action, key]));
    for (const key of Object.values(keys)) {
      for (const name of key.keys.split(" ")) this.actions.set(name, key.action);
    }
    /** @param {string} action */
    const pictured = (action) =>
      this.button(keys[action], icon(action), make("span", "label", keys[action].label));
    /** @param {string} action */
    const worded = (action) => this.button(keys[action], keys[action].label);
    const dock = DOCK.map(pictured), tools = TOOLS.map(pictured);
    const start = dock[DOCK.indexOf("start_or_stop")];
    const swatch = tools[TOOLS.indexOf("choose_state")];
    start.classList.add("start");
    start.append("Run");
    swatch.classList.add("swatch");
    this.shownIf(swatch, ({ color }) => Boolean(color));
    this.updates.push(({ moving, color, lit }) => {
      swatch.style.setProperty("--state", color);
      this.board.canvas.style.cursor = lit.includes("tool pan") ? "grab" : "crosshair";
      if (start.ariaLabel === (moving ? "Stop" : "Run")) return;
      start.ariaLabel = moving ? "Stop" : "Run";
      start.replaceChildren(icon(moving ? "stop" : "start_or_stop"), start.ariaLabel);
    });
    const selection = make("span", {}, ...ON_SELECTION.map(worded));
    const held = make("div", "card bar", this.shownIf(selection, ({ selecting }) => selecting),
      ...TURNS.map(worded), this.button({ ...keys.cancel, label: "Done" }, "Done"));
    const welcome = make("div", "card welcome", make("h2", {}, "Conway's Game of Life"),
      make("p", {}, "Draw some cells and press Run, or start from one of these."),
      ...FIRST_STEPS.map(worded));
    this.controls.append(
      make("div", "card numbers",
        make("div", {}, make("small", {}, "Generation"), this.readout("generation")),
        make("div", {}, make("small", {}, "Population"), this.readout("population")),
        this.readout("settled")),
      make("div", "card bar tools", ...tools),
      make("div", "card bar more", pictured("toggle_panel")),
      make("div", "card bar view", ...VIEW.map(pictured)),
      this.shownIf(welcome, ({ welcoming }) => welcoming),
      make("div", "foot", this.readout("hint"),
        this.shownIf(held, ({ holding, selecting }) => holding || selecting),
        make("div", "card bar dock", ...dock)));
    dock.at(-1)?.before(this.readout("speed"));
    this.buildPanel(table);
  }

  /** The rule, and then every command with its key. @param {Table} table */
  buildPanel({ groups, presets }) {
    const { rule, panel } = this, closer = this.closer();
    const names = make("select", { ariaLabel: "Named rules" }, new Option("Named rules…", ""),
      ...presets.map((name) => new Option(name)));
    for (const field of [rule, names]) {
      field.onchange = () => {
        if (field.value) this.send("rule", field.value);
        this.root.focus();
      };
    }
    this.updates.push((state) => {
      if (panel.hidden && rule.value) return;
      if (!rule.matches(":focus")) rule.value = state.rule;
      if (!names.matches(":focus")) names.value = presets.includes(state.name) ? state.name : "";
    });
    const switches = /** @type {const} */ (["birth", "survive"]).map((side) => {
      const row = make("div", "switches", side === "birth" ? "Birth" : "Survival");
      for (let count = 0; count < 9; count++) {
        const onclick = () => this.send("switch", side, count);
        const ariaLabel = `${row.firstChild?.textContent} ${count}`;
        const button = make("button", { ariaLabel, onclick }, `${count}`);
        this.updates.push((state) => {
          button.disabled = count >= state[side].length;
          button.classList.toggle("lit", Boolean(state[side][count]));
        });
        row.append(button);
      }
      return row;
    });
    closer.addEventListener("click", () => (panel.hidden = true));
    panel.append(make("h2", {}, this.readout("title"), closer),
      make("p", {}, this.readout("topology")), make("h3", {}, "Rule"),
      ...switches, names, rule);
    for (const [title, keys] of Object.entries(groups).reverse()) {
      const rows = [...new Map(keys.map((key) => [key.shown, key])).values()].map((key) => {
        const content = [key.meaning, make("kbd", {}, key.shown)];
        if (!key.label) return make("div", "command", ...content);
        const row = this.button({ ...key, label: key.meaning }, ...content);
        row.classList.add("command");
        return row;
      });
      panel.append(make("h3", {}, title), ...rows);
    }
  }

  /** @param {Dialog | null} dialog */
  showDialog(dialog) {
    const { shade } = this, wasOpen = !shade.hidden;
    shade.hidden = !dialog;
    this.controls.inert = this.panel.inert = Boolean(dialog);
    if (!dialog) {
      if (wasOpen) this.root.focus({ preventScroll: true });
      return;
    }
    const { title, text, problem, options = [], fields = [], cards, buttons = {} } = dialog;
    // A search keeps its field, in which the user may have typed on.
    const search = cards && wasOpen && shade.querySelector(".library input");
    const inputs = fields.map(([, value]) =>
      search instanceof HTMLInputElement ? search : make("input", { value, spellcheck: false }));
    const radios = options.map((_, at) =>
      make("input", { type: "radio", name: "option", checked: at === (dialog.chosen ?? 0) }));
    /** @param {string} button */
    const reply = (button, chosen = Math.max(radios.findIndex((radio) => radio.checked), 0)) =>
      this.send("reply", button, chosen, inputs.map((input) => input.value));
    const shapes = (cards ?? []).map(({ label, note, tip, png }, at) =>
      make("button", { type: "button", title: tip ?? "", onclick: () => reply("ok", at) },
        png ? make("img", { src: `data:image/png;base64,${png}`, alt: "" }) : "",
        make("b", {}, label), make("small", {}, note)));
    const list = make("div", "list", make("div", "shapes", ...shapes), make("p", {}, text ?? ""));
    if (search) return shade.querySelector(".list")?.replaceWith(list);
    const choices = options.map(([label, color], at) => {
      radios[at].style.outline = color ? `4px solid ${color}` : "";
      return make("label", "option", radios[at], label);
    });
    const main = Object.keys(buttons).at(-1);
    const answers = Object.entries({ cancel: main ? "Cancel" : "Close", ...buttons })
      .map(([name, label]) => make("button",
        name === main ? "lit" : { type: "button", onclick: () => reply(name) }, label));
    const labelled = inputs.map((input, at) => make("label", {}, fields[at][0], input));
    list.append(...choices);
    const form = make("form", { className: `card ${cards ? "library" : ""}`, role: "dialog" },
      make("h2", {}, title), ...(cards ? [...labelled, list] : [list, ...labelled]),
      make("p", "problem", problem ?? ""), make("footer", {}, ...answers));
    form.onsubmit = (event) => {
      event.preventDefault();
      reply(main ?? "ok");
    };
    if (cards) inputs[0].oninput = () => reply("search");
    shade.replaceChildren(form);
    (inputs[0] ?? radios[dialog.chosen ?? 0] ?? answers[0]).focus({ preventScroll: true });
    inputs[0]?.select();
  }
}

/** The whole page, under `pylife play --web`. @param {HTMLElement} body */
function fillPage(body) {
  /** @type {WebSocket} */
  let socket;
  const lab = new Lab(body, (message) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  });
  const connect = () => {
    socket = new WebSocket(new URL("socket", location.href.replace("http", "ws")));
    socket.onopen = () => lab.greet();
    socket.onmessage = ({ data }) => lab.receive(JSON.parse(data));
    socket.onclose = () => {
      lab.alarm.textContent = SILENCE;
      setTimeout(connect, 1000);
    };
  };
  connect();
  lab.root.focus();
}

if (document.body.id === "pylife-page") fillPage(document.body);

export default {
  /**
   * For anywidget.
   * @param {{el: HTMLElement, model: {send: (message: object) => void,
   *   on: (name: string, listener: (answer: Answer) => void) => void}}} widget
   */
  render({ el, model }) {
    const lab = new Lab(el, (message) => model.send(message));
    model.on("msg:custom", (answer) => lab.receive(answer));
  },
};
