// Shows the view that the URL names.

import { counted, element, showProblem } from "./dom.js";
import { get } from "./server.js";
import { readState } from "./state.js";
import { api } from "./views/api.js";
import { browse } from "./views/browse.js";
import { compare } from "./views/compare.js";
import { lookup } from "./views/lookup.js";
import { matrix } from "./views/matrix.js";

function start(info) {
  document.getElementById("index").append(element("bdi", {}, info.name), ` · ${counted(info.concepts, "concept")}`);
  const views = Object.entries({ lookup, compare, browse, matrix, api }).map(([name, setUp]) => {
    const section = document.getElementById(`${name}-view`);
    const tab = document.querySelector(`nav [data-view=${name}]`);
    return { name, section, tab, show: setUp(section, section.querySelector(".results"), info) };
  });

  function route() {
    const state = readState();
    const current = views.find((view) => view.name === state.view) ?? views[0];
    if (current.section.hidden) scrollTo(0, 0);
    for (const view of views) {
      view.section.hidden = view !== current;
      view.tab.ariaCurrent = view === current ? "page" : null;
    }
    document.title = `${current.tab.textContent} · Concept explorer`;
    // On a touch screen, focus would raise the keyboard over the examples.
    const wantsText = !Object.keys(state.values).length && matchMedia("(hover: hover)").matches;
    if (wantsText) current.section.querySelector("textarea, input")?.focus();
    current.show(state.values);
  }
  addEventListener("hashchange", route);
  route();
}

get("api/info", {}).then(start, (error) => showProblem(error.message));
