// Exact values of the Potts model on a BlockGraph. Given the colours of the hubs, the other free blocks fall into
// components. With n_b vertices in block b, a component has Z = (product of n_b!) [x^n] (product over colours c of f_c),
// where f_c(x) = sum over counts k of exp(beta * edges that agree in colour c) x^k / k!.
import { potts } from "spinlane";
import { summariseClasses } from "./block-graph.ts";
import { computeLogFactorial, computeLogSum, sumValues } from "./log-space.ts";

/** The mean of M = (q * largest colour fraction - 1) / (q - 1) and n Var(M), from P(largest colour count = index). */
export function summariseMagnetisation(probabilities, q) {
  const n = probabilities.length - 1;
  const computeExpectation = (f) =>
    sumValues(probabilities.map((p, k) => p * f(((q * k) / n - 1) / (q - 1))));
  const magnetisation = computeExpectation((m) => m);
  return { magnetisation, susceptibility: n * computeExpectation((m) => (m - magnetisation) ** 2) };
}

/** Polynomials in the counts of one or two blocks, truncated at the blocks' sizes and stored as logs of coefficients. */
class Component {
  constructor(members, blocks) {
    if (members.length > 2) throw new Error(`a component may have 2 free blocks, got ${members.length}`);
    this.members = members;
    this.sizes = members.map((block) => blocks[block].size);
    this.stride = this.sizes[0] + 1;
    this.length = this.stride * ((this.sizes[1] ?? 0) + 1);
  }

  createPolynomial(getLogWeight) {
    return Float64Array.from({ length: this.length }, (_, index) => {
      const counts = [index % this.stride, Math.floor(index / this.stride)];
      return getLogWeight(counts) - sumValues(counts.map(computeLogFactorial));
    });
  }

  multiplyPolynomials(f, g) {
    const terms = new Float64Array(this.length);
    return f.map((_, index) => {
      let termCount = 0;
      for (let row = 0; row <= index; row += this.stride)
        for (let i = row; i <= row + (index % this.stride); i++) terms[termCount++] = f[i] + g[index - i];
      return computeLogSum(terms.subarray(0, termCount));
    });
  }

  raisePolynomial(f, exponent) {
    if (exponent === 0) return f.map((_, index) => (index ? -Infinity : 0));
    if (exponent === 1) return f;
    const root = this.raisePolynomial(f, exponent >> 1);
    const square = this.multiplyPolynomials(root, root);
    return exponent % 2 ? this.multiplyPolynomials(square, f) : square;
  }
}

function findComponents({ blocks, links }) {
  let groups = [...blocks.keys()]
    .filter((b) => !blocks[b].hub && blocks[b].pin === undefined)
    .map((b) => [b]);
  for (const { a, b } of links) {
    const [first, second] = [a, b].map((block) => groups.find((group) => group.includes(block)));
    if (first && second && first !== second)
      groups = [...groups.filter((group) => group !== first && group !== second), [...first, ...second]];
  }
  return groups.map((members) => new Component(members, blocks));
}

/** The colourings of the hubs and pins, up to permutations of the unpinned colours. Pinned colours are renumbered from 0. */
function listHubColourings(blocks, q) {
  const pinColours = [...new Set(blocks.flatMap(({ pin }) => pin ?? []))];
  const colours = blocks.map(({ pin }) => pinColours.indexOf(pin));
  let colourings = [{ colours, usedCount: pinColours.length, logMultiplicity: 0 }];
  for (const [block, { hub }] of blocks.entries()) {
    if (!hub) continue;
    colourings = colourings.flatMap(({ colours, usedCount, logMultiplicity }) =>
      Array.from({ length: Math.min(usedCount + 1, q) }, (_, colour) => ({
        colours: colours.with(block, colour),
        usedCount: Math.max(usedCount, colour + 1),
        logMultiplicity: logMultiplicity + (colour === usedCount ? Math.log(q - usedCount) : 0),
      })),
    );
  }
  return colourings;
}

/** log Z with `betas[i]` on link i. With one component, `maxCount` limits the number of vertices of each colour. */
function computeLogZ({ blocks, links }, components, q, betas, maxCount, cache) {
  const countAgreements = ({ a, b }, getCount) =>
    a === b ? (getCount(a) * (getCount(a) - 1)) / 2 : getCount(a) * getCount(b);
  const getCached = (key, compute) => cache.getOrInsertComputed(key.join(), compute);
  const terms = listHubColourings(blocks, q).map(({ colours, usedCount, logMultiplicity }) => {
    let logZ = logMultiplicity;
    for (const [index, { a, b }] of links.entries())
      if (colours[a] >= 0 && colours[a] === colours[b])
        logZ += betas[index] * blocks[a].size * blocks[b].size;
    for (const component of components) {
      const { members } = component;
      const incident = [...links.keys()].filter(
        (i) => members.includes(links[i].a) || members.includes(links[i].b),
      );
      const internal = incident.filter((i) => members.includes(links[i].a) && members.includes(links[i].b));
      const createFactor = (colour) => {
        const fixedCounts = blocks.map(({ size }, block) => (colours[block] === colour ? size : 0));
        const fixedTotal = sumValues(fixedCounts);
        return component.createPolynomial((counts) => {
          if (fixedTotal + counts[0] + counts[1] > maxCount) return -Infinity;
          const getCount = (block) => counts[members.indexOf(block)] ?? fixedCounts[block];
          return sumValues(incident.map((i) => betas[i] * countAgreements(links[i], getCount)));
        });
      };
      const commonKey = [members[0], usedCount, maxCount];
      const incidentKey = incident.map((i) => [betas[i], colours[links[i].a], colours[links[i].b]]);
      logZ += getCached(["logZ", commonKey, incidentKey], () => {
        let product = getCached(["power", commonKey, internal.map((i) => betas[i])], () =>
          component.raisePolynomial(createFactor(q), q - usedCount),
        );
        for (let colour = 0; colour < usedCount; colour++)
          product = component.multiplyPolynomials(product, createFactor(colour));
        return product.at(-1) + sumValues(component.sizes.map(computeLogFactorial));
      });
    }
    return logZ;
  });
  return computeLogSum(terms);
}

/**
 * The expected number of agreeing edges of a link is the derivative of log Z in its beta. A central difference with
 * step 1e-4 / edges is accurate to about 1e-8 for each edge.
 */
export function solvePotts(blockGraph, q, beta, random) {
  const components = findComponents(blockGraph);
  const cache = new Map();
  const evaluateLogZ = (betas, maxCount = Infinity) =>
    computeLogZ(blockGraph, components, q, betas, maxCount, cache);
  const betas = blockGraph.links.map(() => beta);
  const logZ = evaluateLogZ(betas);
  const linkTotals = blockGraph.links.map((link, index) => {
    const step = 1e-4 / blockGraph.countEdges(link);
    return (
      (evaluateLogZ(betas.with(index, beta + step)) - evaluateLogZ(betas.with(index, beta - step))) /
      (2 * step)
    );
  });
  const { graph, linkEdges, pins } = blockGraph.expandGraph(random);
  const expected = { logZ, ...summariseClasses(linkEdges, linkTotals) };
  if (components.length === 1 && components[0].members.length === 1) {
    const cdf = Array.from({ length: graph.vertexCount + 1 }, (_, k) =>
      Math.exp(evaluateLogZ(betas, k) - logZ),
    );
    const probabilities = cdf.map((value, k) => value - (cdf[k - 1] ?? 0));
    Object.assign(expected, summariseMagnetisation(probabilities, q));
  }
  return { model: potts(graph, { q, beta, pins }), expected };
}
