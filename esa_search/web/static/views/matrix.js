// Every text against every other, as a heat map.

import { announce, card, count, counted, element, placeholder, showExamples } from "../dom.js";
import { latest, post } from "../server.js";
import { link, saveState } from "../state.js";

const MOST_TEXTS = 200;
const MOST_WITH_NUMBERS = 16;
const LABEL_CHARACTERS = 120;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function matrix(section, results, { examples }) {
  const input = section.querySelector("textarea");
  const lists = Object.entries(examples.lists);
  showExamples(section, lists.map(([name, texts]) => [name, link("matrix", { texts: texts.join("\n") })]));

  const update = latest(results, async (signal) => {
    saveState("matrix", { texts: input.value });
    const texts = input.value.split("\n").map((line) => line.trim()).filter((line) => line);
    if (texts.length > MOST_TEXTS) {
      const advice = `A heat map shows ${MOST_TEXTS} at most. The API and the library take more.`;
      results.replaceChildren(placeholder(`${count(texts.length)} texts are too many`, advice));
    } else if (texts.length < 2) {
      results.replaceChildren(placeholder("Give two texts or more", "Related ones show as patches of colour."));
    } else {
      results.replaceChildren(heatMap(texts, (await post("api/batch/matrix", { texts }, signal)).scores));
      announce(`A heat map of ${counted(texts.length, "text")}`);
    }
  });
  input.addEventListener("input", update.soon);

  return ({ texts = "" }) => {
    input.value = texts;
    update.now();
  };
}

function heatMap(texts, scores) {
  const highest = Math.max(...scores.map((row, own) => Math.max(...row.filter((_, other) => other !== own))));
  const labels = texts.map((text) => text.slice(0, LABEL_CHARACTERS));

  function cell(score, row, column) {
    // Most scores are small, and roots spread them out.
    const heat = row === column ? 0 : Math.sqrt(score / (highest || 1));
    const kind = row === column ? "td.own" : heat > 0.68 ? "td.hot" : score < 0.005 ? "td.cold" : "td";
    return element(kind, { "--heat": heat, tabindex: -1 }, element("span", {}, score.toFixed(2)));
  }

  const numbers = texts.map((_, column) => element("th", { scope: "col", title: labels[column] }, `${column + 1}`));
  const rows = scores.map((row, number) => {
    const unknown = !row[number] && element("span.tag", {}, "no known word");
    const label = element("div", {}, element("b", {}, `${number + 1}`), element("bdi", {}, labels[number]), unknown);
    const cells = row.map((score, column) => cell(score, number, column));
    return element("tr", {}, element("th", { scope: "row", title: labels[number] }, label), cells);
  });
  const table = element(
    texts.length > MOST_WITH_NUMBERS ? "table.heat.dense" : "table.heat",
    { role: "grid", "aria-label": "Relatedness of each text to each other" },
    element("thead", {}, element("tr", {}, element("td"), numbers)),
    element("tbody", {}, rows),
  );
  const reading = element("p.reading", {}, "Choose a cell to see why the two texts are related.");
  navigate(table.tBodies[0], {
    point(row, column) {
      const pair = [element("bdi", {}, labels[row]), " ↔ ", element("bdi", {}, labels[column])];
      reading.replaceChildren(element("b", {}, scores[row][column].toFixed(3)), ...pair);
    },
    choose: (row, column) => (location.hash = link("compare", { a: texts[row], b: texts[column] })),
  });
  const legend = element("span.legend", {}, "0", element("i"), highest.toFixed(2));
  return card("Relatedness", legend, element("div.scroller", {}, table), reading);
}

/** The grid is one stop for Tab, and the arrow keys move within it. */
function navigate(body, { point, choose }) {
  let stop = body.rows[0].cells[2];
  stop.tabIndex = 0;
  function on(type, handle) {
    body.addEventListener(type, (event) => {
      const cell = event.target.closest("td");
      if (cell) handle(cell.parentElement.sectionRowIndex, cell.cellIndex - 1, event);
    });
  }
  on("pointerover", point);
  on("click", choose);
  on("focusin", (row, column, event) => {
    stop.tabIndex = -1;
    (stop = event.target).tabIndex = 0;
    point(row, column);
  });
  on("keydown", (row, column, event) => {
    if (event.key === "Enter") choose(row, column);
    if (!(event.key in MOVES)) return;
    const [down, right] = MOVES[event.key];
    event.preventDefault();
    body.rows[row + down]?.querySelectorAll("td")[column + right]?.focus();
  });
}
