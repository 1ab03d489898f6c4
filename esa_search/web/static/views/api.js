// The API's calls, read from its OpenAPI description.

import { element } from "../dom.js";
import { get, latest } from "../server.js";

export function api(section, results) {
  const update = latest(results, async (signal) => {
    const { paths, components } = await get("openapi.json", {}, signal);
    const calls = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) =>
        element(
          "div.call",
          {},
          element("h2", {}, element("span.method", {}, method.toUpperCase()), path),
          element("p", {}, operation.description),
          element("pre", {}, curl(new URL(`.${path}`, location), operation, components.schemas)),
        ),
      ),
    );
    results.replaceChildren(element("div.card", {}, calls));
  });
  return update.now;
}

function curl(url, { parameters = [], requestBody }, schemas) {
  const quoted = (text) => `'${String(text).replaceAll("'", "'\\''")}'`;
  for (const { name, schema } of parameters) if (schema.examples) url.searchParams.set(name, schema.examples[0]);
  if (!requestBody) return `curl ${quoted(url)}`;
  const name = requestBody.content["application/json"].schema.$ref.split("/").at(-1);
  return `curl ${quoted(url)} --json ${quoted(JSON.stringify(schemas[name].examples[0]))}`;
}
