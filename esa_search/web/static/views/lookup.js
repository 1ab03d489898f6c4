// A text's concepts.

import { RowCount, bars, browseButton, conceptName, keyTag, sourceTag } from "../bars.js";
import { announce, card, counted, placeholder, showExamples } from "../dom.js";
import { Editor, canHighlight } from "../editor.js";
import { latest, post } from "../server.js";
import { link, saveState } from "../state.js";

const WORDS_PER_ROW = 5;

export function lookup(section, results, { examples, limits }) {
  const editor = new Editor(section.querySelector("textarea"), () => update.soon());
  const rowCount = new RowCount();
  showExamples(section, examples.texts.map((text) => [text, link("lookup", { text })]));

  const update = latest(results, async (signal) => {
    const { text } = editor;
    saveState("lookup", { text, k: rowCount.state });
    if (!text.trim()) {
      editor.show([], []);
      results.replaceChildren(placeholder("Concepts appear as you type", "Or start with one of the examples."));
      return;
    }
    const { k } = rowCount;
    const highlight = canHighlight(limits, k, text);
    const { concepts, unknown, pieces = [] } = await post("api/concepts", { text, k, highlight }, signal);
    editor.show(pieces, unknown);
    results.replaceChildren(
      concepts.length ? conceptCard(concepts, highlight) : placeholder("No concepts", "The text has no word that the index knows."),
    );
    announce(concepts.length ? `${counted(concepts.length, "concept")}, led by ${concepts[0].title}` : "No concepts");
  });

  function conceptCard(concepts, highlight) {
    const rows = concepts.map((concept) => ({
      id: concept.id,
      name: conceptName(concept),
      detail: [
        editor.wordsFor(concept.id).slice(0, WORDS_PER_ROW).join(", "),
        keyTag(concept),
        !concept.url && sourceTag(concept),
      ],
      size: concept.weight,
      value: concept.weight.toFixed(3),
      action: browseButton(concept),
    }));
    const more = concepts.length === rowCount.k && rowCount.moreButton(results, update);
    const note = highlight ? "Point at one to light up its words" : "The text is too long to mark its words";
    return card("Concepts", note, bars(rows, (id) => editor.pointAt(id)), more);
  }

  return ({ text = "", k }) => {
    editor.text = text;
    rowCount.state = k;
    update.now();
  };
}
