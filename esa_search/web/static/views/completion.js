// A combobox of concept titles.

import { sourceTag } from "../bars.js";
import { element } from "../dom.js";
import { get, latest } from "../server.js";

const SUGGESTIONS = 8;

/** Calls `choose` with a concept, or with only a title if none was picked. Returns a function that closes the list. */
export function completeTitles(input, list, choose) {
  let concepts = [];
  let active = -1;

  function activate(number) {
    active = number;
    [...list.children].forEach((option, place) => (option.ariaSelected = place === active));
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[active].id);
  }

  function offer(found) {
    concepts = found;
    list.replaceChildren(
      ...found.map((concept, number) => {
        const title = element("bdi", {}, concept.title);
        const option = element("li", { role: "option", id: `completion-${number}` }, title, sourceTag(concept));
        option.addEventListener("click", () => pick(concept));
        return option;
      }),
    );
    list.hidden = !found.length;
    input.ariaExpanded = !list.hidden;
    activate(-1);
  }

  function close() {
    update.cancel();
    offer([]);
  }

  function pick(concept) {
    close();
    choose(concept);
  }

  const update = latest(list, async (signal) => {
    offer((await get("api/titles", { text: input.value, k: SUGGESTIONS }, signal)).concepts);
  });
  input.addEventListener("input", () => {
    activate(-1);
    update.soon();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or blur would close it before the click
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && concepts.length) activate((Math.max(active, step > 0 ? -1 : 0) + step + concepts.length) % concepts.length);
    else if (step) update.now();
    else if (event.key === "Enter") pick(concepts[active] ?? { title: input.value });
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  return close;
}
