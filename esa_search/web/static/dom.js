// Builds the page's parts. Strings only ever become text nodes or attribute values, never markup.

export function element(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    // The content security policy forbids style attributes, but not properties.
    if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (value != null) node.setAttribute(key, value);
  }
  node.append(...children.flat().filter((child) => child));
  return node;
}

export function card(title, note, ...children) {
  const heading = element("div.card-head", {}, element("h2", {}, title), note && element("span.note", {}, note));
  return element("div.card", {}, heading, ...children);
}

export function placeholder(title, advice) {
  const bars = element("div.ghost", { "aria-hidden": "true" }, element("i"), element("i"), element("i"));
  return element("div.placeholder", {}, bars, element("strong", {}, title), element("span", {}, advice));
}

export function showExamples(section, examples) {
  const links = examples.map(([label, href]) => element("a.chip", { href, dir: "auto" }, label));
  section.querySelector(".examples").replaceChildren(element("span.note", {}, "Try"), ...links);
}

/** For screen readers. */
export function announce(message) {
  document.getElementById("status").textContent = message;
}

export function showProblem(message) {
  const problem = document.getElementById("problem");
  problem.textContent = message;
  problem.hidden = !message;
}

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
