// One concept's words and neighbours.

import { articleLink, bars, browseLink, keyTag, sourceTag } from "../bars.js";
import { announce, card, element, placeholder, showExamples } from "../dom.js";
import { get, latest } from "../server.js";
import { link, saveState } from "../state.js";
import { completeTitles } from "./completion.js";

const ROWS = 12;

export function browse(section, results, { examples }) {
  const input = section.querySelector("input");
  let wanted = {};
  showExamples(section, examples.titles.map((title) => [title, link("browse", { title })]));
  const closeCompletions = completeTitles(input, section.querySelector("[role=listbox]"), (concept) => {
    location.hash = browseLink(concept);
    input.value = concept.title;
  });

  const update = latest(results, async (signal) => {
    const { title, id } = wanted;
    saveState("browse", wanted);
    if (!title.trim()) {
      results.replaceChildren(placeholder("Choose a concept", "Type a part of its title, or start with an example."));
      return;
    }
    // The title decides, as ids change when an index is rebuilt; the id tells equal titles apart.
    const { concepts } = await get("api/titles", { text: title, k: 1000 }, signal);
    const same = concepts.filter((concept) => concept.title === title);
    const concept = same.find((one) => String(one.id) === id) ?? same[0] ?? concepts[0];
    if (!concept) {
      results.replaceChildren(placeholder("No such concept", "No title holds that. Look up finds concepts by meaning."));
      return;
    }
    results.replaceChildren(...neighbourhood(await get("api/neighbours", { id: concept.id, k: ROWS }, signal)));
    announce(`Showing ${concept.title}`);
    if (document.activeElement === document.body) results.querySelector("h2").focus();
  });

  return ({ title = "", id }) => {
    closeCompletions();
    wanted = { title, id };
    input.value = title;
    update.now();
  };
}

function neighbourhood({ concept, words, nearest }) {
  const row = (label, href, size, digits) => ({
    name: element("a", { href }, element("bdi", {}, label)),
    size,
    value: size.toFixed(digits),
  });
  const list = (rows) => (rows.length ? bars(rows) : element("p.none", {}, "None in this index."));
  const wordRows = words.map(({ word, score }) => row(word, link("lookup", { text: word }), score, 2));
  const conceptRows = nearest.map((one) => row(one.title, browseLink(one), one.weight, 3));
  const title = element("h2", { tabindex: -1, dir: "auto" }, concept.title);
  return [
    element("div.subject", {}, title, keyTag(concept), sourceTag(concept), articleLink(concept, "Read the article")),
    element(
      "div.halves",
      {},
      card("Strongest words", "Relative to the first", list(wordRows)),
      card("Nearest concepts", "What its words also evoke", list(conceptRows)),
    ),
  ];
}
