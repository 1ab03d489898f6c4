// A text box whose words can be marked. A textarea cannot hold marks, so they lie on a copy of the text behind it.

import { count, element } from "./dom.js";

const MOST_WORDS_NAMED = 12;

export function canHighlight(limits, k, ...texts) {
  return texts.every(({ length }) => length <= limits.highlighted_characters && length * k <= limits.highlights);
}

export class Editor {
  #copy = element("div.copy", { "aria-hidden": "true", dir: "auto" });
  #pieces = [];
  #marks = [];

  constructor(textarea, onInput) {
    this.textarea = textarea;
    this.box = textarea.parentElement;
    textarea.spellcheck = false; // its squiggles would pass for unknown words
    textarea.before(this.#copy);
    textarea.addEventListener("input", () => {
      this.#follow();
      onInput();
    });
  }

  get text() {
    return this.textarea.value;
  }

  set text(text) {
    this.textarea.value = text;
    this.#follow();
  }

  show(pieces, unknown) {
    this.#draw(pieces, this.text.slice(pieces.reduce((length, piece) => length + piece.text.length, 0)));
    const named = unknown.slice(0, MOST_WORDS_NAMED).map((word) => element("bdi.unknown", {}, word));
    const more = unknown.length - named.length;
    const note = this.box.nextElementSibling;
    note.replaceChildren("Not in the index:", ...named, more ? `and ${count(more)} more` : "");
    note.hidden = !unknown.length;
  }

  /** Lights up the words that evoke a concept, the stronger the brighter; none for null. */
  pointAt(id) {
    const most = this.#marks.reduce((share, [piece]) => Math.max(share, piece.evokes[id] ?? 0), 0);
    for (const [piece, mark] of this.#marks) {
      mark.classList.toggle("lit", id in piece.evokes);
      if (id in piece.evokes) mark.style.setProperty("--strength", piece.evokes[id] / most);
    }
    const strongest = this.#marks.find(([piece]) => piece.evokes[id] === most)?.[1];
    const below = strongest ? strongest.offsetTop - this.box.scrollTop : 0;
    const outOfSight = below < 0 || below > this.box.clientHeight - 30;
    if (outOfSight && document.activeElement !== this.textarea) this.box.scrollTop += below - 40;
  }

  /** As they were written, strongest first. */
  wordsFor(id) {
    const evoking = this.#pieces.filter((piece) => id in piece.evokes).sort((a, b) => b.evokes[id] - a.evokes[id]);
    const words = new Map();
    for (const { text } of evoking) if (!words.has(text.toLowerCase())) words.set(text.toLowerCase(), text);
    return [...words.values()];
  }

  /** Keeps the marks that stand before an edit, so that they do not flicker. */
  #follow() {
    const text = this.text;
    const kept = [];
    let length = 0;
    for (const piece of this.#pieces) {
      if (!text.startsWith(piece.text, length)) break;
      kept.push(piece);
      length += piece.text.length;
    }
    this.#draw(kept, text.slice(length));
  }

  #draw(pieces, rest) {
    this.#pieces = pieces;
    this.#marks = [];
    const copy = document.createDocumentFragment();
    for (const piece of pieces) {
      const marked = piece.unknown || Object.keys(piece.evokes).length;
      const node = marked ? element(piece.unknown ? "mark.unknown" : "mark", {}, piece.text) : piece.text;
      if (marked) this.#marks.push([piece, node]);
      copy.append(node);
    }
    copy.append(`${rest}\n`); // a last empty line takes room only if it ends
    this.#copy.replaceChildren(copy);
  }
}
