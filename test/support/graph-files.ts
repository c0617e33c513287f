// A graph on the vertices 0..n-1 as other programs write it, in the formats that we only read.

type Pairs = number[][];

const joinLines = (items: string[]): string => items.map((item) => `${item}\n`).join("");
const mapVertices = (n: number, write: (v: number) => string): string[] =>
  Array.from({ length: n }, (_, v) => write(v));

function listNeighbours(n: number, pairs: Pairs): number[][] {
  const rows = Array.from({ length: n }, (): number[] => []);
  for (const [u, v] of pairs) {
    rows[u].push(v);
    rows[v].push(u);
  }
  return rows;
}

export const FOREIGN_WRITERS: Record<string, (n: number, pairs: Pairs) => string> = {
  pace: (n, pairs) => joinLines([`p tw ${n} ${pairs.length}`, ...pairs.map(([u, v]) => `${u + 1} ${v + 1}`)]),
  metis: (n, pairs) =>
    joinLines([
      `${n} ${pairs.length}`,
      ...listNeighbours(n, pairs).map((row) => row.map((v) => v + 1).join(" ")),
    ]),
  pajek: (n, pairs) =>
    joinLines([
      `*Vertices ${n}`,
      ...mapVertices(n, (v) => `${v + 1} "v ${v}"`),
      "*Edges",
      ...pairs.map(([u, v]) => `${u + 1} ${v + 1}`),
    ]),
  gml: (n, pairs) =>
    joinLines([
      "graph [",
      ...mapVertices(n, (v) => `  node [\n    id ${v}\n    label "v ${v}"\n  ]`),
      ...pairs.map(([u, v]) => `  edge [\n    source ${u}\n    target ${v}\n  ]`),
      "]",
    ]),
  gexf: (n, pairs) =>
    joinLines([
      '<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph><nodes>',
      ...mapVertices(n, (v) => `<node id="${v}" label="v ${v}"/>`),
      "</nodes><edges>",
      ...pairs.map(([u, v]) => `<edge source="${u}" target="${v}"/>`),
      "</edges></graph></gexf>",
    ]),
  "node-link-json": (n, pairs) =>
    JSON.stringify({
      nodes: Array.from({ length: n }, (_, id) => ({ id })),
      links: pairs.map(([source, target]) => ({ source, target })),
    }),
};
