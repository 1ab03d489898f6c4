// The state stands in the URL's fragment, which browsers send to no server: #compare?a=cat&b=mouse

const LONGEST_ADDRESS = 500_000; // browsers refuse addresses of a megabyte or two

export function link(view, values = {}) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== ""));
  return `#${view}${query.size ? `?${query}` : ""}`;
}

export function readState() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { view, values: Object.fromEntries(new URLSearchParams(query)) };
}

/** Typing adds nothing to the history. A view's tab leads back to what the view last showed. */
export function saveState(view, values) {
  const whole = link(view, values);
  const address = whole.length > LONGEST_ADDRESS ? link(view) : whole;
  document.querySelector(`nav [data-view=${view}]`).href = address;
  if (!document.getElementById(`${view}-view`).hidden && address !== (location.hash || "#lookup")) {
    history.replaceState(null, "", address);
  }
}
