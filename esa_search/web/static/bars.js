// Ranked lists with bars.

import { element } from "./dom.js";
import { link } from "./state.js";

export const browseLink = (concept) => link("browse", { title: concept.title, id: concept.id });

/** Null unless the address is http or https. */
export function articleLink(concept, label) {
  if (!/^https?:\/\//i.test(concept.url ?? "")) return null;
  return element("a.article", { href: concept.url, target: "_blank", rel: "noopener noreferrer" }, label);
}

export function conceptName(concept) {
  const title = element("bdi", {}, concept.title);
  return articleLink(concept, title) ?? element("a", { href: browseLink(concept) }, title);
}

export function sourceTag(concept) {
  return concept.source && element("span.tag", {}, concept.source);
}

export function keyTag(concept) {
  return concept.key && element("span.tag", {}, element("bdi", {}, concept.key));
}

export function browseButton(concept) {
  const label = `Browse ${concept.title}`;
  return element("a.browse", { href: browseLink(concept), "aria-label": label, title: label });
}

/** A row has a `name`, a `size` for its bar, a `value` to print, and perhaps a `detail`, an `action` and an `id`. */
export function bars(rows, pointAt) {
  const longest = Math.max(...rows.map((row) => row.size));
  const items = rows.map(({ name, size, value, detail, action, id }) => {
    const item = element(
      "li",
      {},
      element("span.name", {}, name),
      element("span.detail", {}, detail),
      element("span.bar", { "--size": size / longest }),
      element("span.value", {}, value),
      action,
    );
    if (pointAt) {
      for (const event of ["pointerenter", "focusin", "click"]) item.addEventListener(event, () => pointAt(id));
      for (const event of ["pointerleave", "focusout"]) item.addEventListener(event, () => pointAt(null));
    }
    return item;
  });
  const list = element("ol.bars", {}, items);
  const linked = items.filter((item) => item.querySelector("a"));
  list.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = step && linked[linked.indexOf(event.target.closest("li")) + step];
    if (!next) return;
    event.preventDefault();
    next.querySelector("a").focus();
  });
  return list;
}

const USUAL_COUNT = 10;
const STEP = 20;
const MOST = 200;

/** How many rows a view shows, which the URL holds unless it is the usual number. */
export class RowCount {
  k = USUAL_COUNT;

  set state(k) {
    this.k = Math.min(Math.max(parseInt(k) || USUAL_COUNT, 1), MOST);
  }

  get state() {
    return this.k === USUAL_COUNT ? null : this.k;
  }

  /** Focus goes to the first new row, since the button is drawn anew. */
  moreButton(results, update) {
    if (this.k >= MOST) return null;
    const button = element("button.more", { type: "button" }, "Show more");
    button.addEventListener("click", async () => {
      const shown = this.k;
      this.state = shown + STEP;
      await update.now();
      results.querySelectorAll(".bars li:has(a)")[shown]?.querySelector("a").focus({ preventScroll: true });
    });
    return button;
  }
}
