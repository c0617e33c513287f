import { expect } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { readGraph } from "../../src/formats/read.ts";
import { edgeEnds } from "../../src/graph/graph.ts";
import { vertexName } from "../../src/graph/names.ts";

export const getNames = (graph) => Array.from({ length: graph.vertexCount }, (_, v) => vertexName(graph, v));

export function getPairs(graph) {
  const ends = edgeEnds(graph);
  return Array.from({ length: graph.edgeCount }, (_, e) => [ends[2 * e], ends[2 * e + 1]]);
}

/** The edges as `u~v`, in an order that does not depend on the order of the vertices. */
export const getEdges = (graph) =>
  getPairs(graph)
    .map((pair) =>
      pair
        .map((v) => vertexName(graph, v))
        .sort()
        .join("~"),
    )
    .sort();

/** A graph as `names / edges`. */
export async function describeGraph(content, options?) {
  const graph = await readGraph(content, options);
  return `${getNames(graph).join(" ")} / ${getEdges(graph).join(" ")}`.trim();
}

export async function expectRefusal(promise, pattern) {
  const error = await promise.then(
    () => undefined,
    (error) => error,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(pattern);
}

export async function collectBytes(chunks) {
  const buffers = [];
  for await (const chunk of chunks) buffers.push(Buffer.from(chunk));
  return Buffer.concat(buffers);
}

export const collectText = async (chunks) => (await collectBytes(chunks)).toString();

/** The options of `readGraph` for each flag that an error message suggests. */
export const parseSuggestedOptions = (message) =>
  Array.from(
    message.matchAll(
      /--(format|separator) ([\w-]+)|--(no-)?(header|comments)|--source-column (\d+) --target-column (\d+)/g,
    ),
    ([, key, value, negation, flag, sourceColumn, targetColumn]) =>
      key ? { [key]: value } : flag ? { [flag]: !negation } : { sourceColumn, targetColumn },
  );
