// A score among those of unrelated pairs.

import { card, count, element } from "../dom.js";

const TICKS = [0.001, 0.01, 0.1, 1];

/** Along the logarithmic axis, from 0 to 1. */
const place = (score) => Math.max(1 - Math.log10(score) / Math.log10(TICKS[0]), 0);

export function standingCard(standing) {
  const { score, above, pairs, words } = standing;
  const figure = element("strong.score", {}, score.toFixed(score && score < 0.01 ? 4 : 3));
  if (!pairs) {
    const why = words.includes(0) ? "A text has no word that the index knows." : "The index is too small to give a scale.";
    return card("Relatedness", "From 0 to 1", element("div.standing", {}, figure, element("p.note", {}, why)));
  }
  const [verdict, level] =
    above >= 0.99 ? ["Far above chance", 2] : above >= 0.95 ? ["Above chance", 1] : ["Within chance", 0];
  const percent = above >= 0.99 ? Math.floor(1000 * above) / 10 : Math.floor(100 * above);
  const sentence = !above
    ? "No unrelated pair of this length scores lower."
    : ["Higher than ", element("b", {}, `${percent}%`), " of unrelated pairs of this length."];
  const method =
    `The bars count ${count(pairs)} pairs drawn from different concepts of this index. ` +
    `The top 5% begin at ${standing.top_5_percent.toFixed(3)}.`;
  const body = element(
    "div.standing",
    {},
    element("div.headline", {}, figure, element(`span.verdict.level-${level}`, {}, verdict)),
    element("p", {}, sentence),
    histogram(standing),
    element("p.note", {}, method),
  );
  return card("Relatedness", "From 0 to 1", body);
}

function histogram({ counts, score }) {
  const tallest = Math.max(...counts);
  // Roots keep the tail in sight beside the pairs that score nothing.
  const columns = counts.map((pairs) => element("i", { "--size": Math.sqrt(pairs / tallest) }));
  const marker = element("span.marker", { "--place": place(score) }, element("span", {}, "This pair"));
  const ticks = TICKS.map((tick, number) => element("span", { "--place": place(tick) }, `${number ? "" : "≤ "}${tick}`));
  return element(
    "div.histogram",
    { "aria-hidden": "true" },
    element("div.columns", {}, columns, marker),
    element("div.axis", {}, ticks),
  );
}
