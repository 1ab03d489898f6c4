// Two texts, their score and the concepts that make it up.

import { RowCount, bars, browseButton, conceptName } from "../bars.js";
import { announce, card, counted, element, placeholder, showExamples } from "../dom.js";
import { Editor, canHighlight } from "../editor.js";
import { latest, post } from "../server.js";
import { link, saveState } from "../state.js";
import { standingCard } from "./standing.js";

export function compare(section, results, { examples, limits }) {
  const editors = [...section.querySelectorAll("textarea")].map((box) => new Editor(box, () => update.soon()));
  const rowCount = new RowCount();
  showExamples(section, examples.pairs.map(([a, b]) => [`${opening(a)} ↔ ${opening(b)}`, link("compare", { a, b })]));

  const update = latest(results, async (signal) => {
    const [a, b] = editors.map((editor) => editor.text);
    saveState("compare", { a, b, k: rowCount.state });
    if (!a.trim() || !b.trim()) {
      for (const editor of editors) editor.show([], []);
      results.replaceChildren(placeholder("Fill in both texts", "You get a score, and the concepts that it comes from."));
      return;
    }
    const [explanation, standing] = await Promise.all([
      post("api/explain", { a, b, k: rowCount.k, highlight: canHighlight(limits, rowCount.k, a, b) }, signal),
      post("api/standing", { a, b }, signal),
    ]);
    editors[0].show(explanation.pieces_a ?? [], explanation.unknown_a);
    editors[1].show(explanation.pieces_b ?? [], explanation.unknown_b);
    const shared = explanation.concepts.length || explanation.shared_unknown.length
      ? sharedCard(explanation)
      : placeholder("No shared concepts", "No concept is evoked by both texts.");
    results.replaceChildren(element("div.split", {}, standingCard(standing), shared));
    announce(`Relatedness ${explanation.score.toFixed(3)}`);
  });

  function sharedCard({ concepts, shared_unknown, rest, rest_count, background, score }) {
    const overlap = score - background;
    const share = (part) => `${((100 * part) / overlap).toFixed(1)}%`;
    const rows = concepts.map((concept) => ({
      id: concept.id,
      name: conceptName(concept),
      detail: `${concept.words_a.join(", ")} ↔ ${concept.words_b.join(", ")}`,
      size: concept.contribution,
      value: share(concept.contribution),
      action: browseButton(concept),
    }));
    const words = shared_unknown.map(({ word_a, word_b, contribution }) => ({
      id: null,
      name: element("bdi.unknown", {}, word_a),
      detail: `${word_a} ↔ ${word_b}, not in the index`,
      size: contribution,
      value: share(contribution),
    }));
    const fromWords = words.reduce((total, word) => total + word.size, 0);
    const line = (label, part) => [element("dt", {}, label), element("dd", {}, part.toFixed(4).replace("-", "−"))];
    const listed = rest_count ? `The ${counted(concepts.length, "concept")} above` : "The concepts above";
    const sum = element(
      "dl.sum",
      {},
      rows.length ? line(listed, overlap - rest - fromWords) : null,
      words.length ? line(counted(words.length, "shared unknown word"), fromWords) : null,
      rest_count ? line(`${counted(rest_count, "more shared concept")} (${share(rest)})`, rest) : null,
      background ? line("Less what any two texts share", background) : null,
      line("Relatedness", score),
    );
    const list = bars([...words, ...rows], (id) => editors.forEach((editor) => editor.pointAt(id)));
    const more = rest_count > 0 && rowCount.moreButton(results, update);
    return card("Shared concepts", "Each one's share of the overlap", list, more, sum);
  }

  return ({ a = "", b = "", k }) => {
    [editors[0].text, editors[1].text] = [a, b];
    rowCount.state = k;
    update.now();
  };
}

function opening(text) {
  const words = text.split(" ");
  return words.length > 3 ? `${words.slice(0, 3).join(" ")}…` : text;
}
