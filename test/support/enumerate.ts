// Brute force over all configurations: the oracle for small models. It shares no logic with the code under test.

export function listEdges({ vertexCount, offsets, neighbours }) {
  const edges = [];
  for (let u = 0; u < vertexCount; u++) {
    for (const v of neighbours.subarray(offsets[u], offsets[u + 1])) if (u < v) edges.push([u, v]);
  }
  return edges;
}

/** Every feasible configuration with its statistic and probability, and the quantities that follow from them. An mrf needs its `tables`. */
export function enumerateModel(model, tables) {
  const edges = listEdges(model.graph);
  const siteCount = model.kind === "matching" ? edges.length : model.graph.vertexCount;
  const areInConflict = (a, b) =>
    model.kind === "hardcore"
      ? edges.some(([u, v]) => u === a && v === b)
      : edges[a].some((end) => edges[b].includes(end));
  const states = [];
  const extendConfiguration = (spins) => {
    const site = spins.length;
    if (site === siteCount && model.perfect && 2 * spins.filter(Boolean).length < model.graph.vertexCount)
      return;
    if (site === siteCount) return states.push(createState(model, edges, spins, tables));
    for (let spin = 0; spin < (tables?.stateCounts[site] ?? model.q ?? 2); spin++) {
      if (model.pins && model.pins[site] >= 0 && model.pins[site] !== spin) continue;
      if ("lambda" in model && spin && spins.some((other, earlier) => other && areInConflict(earlier, site)))
        continue;
      extendConfiguration([...spins, spin]);
    }
  };
  extendConfiguration([]);
  const maxLogWeight = states.reduce((max, state) => Math.max(max, state.logWeight), -Infinity);
  const logZ =
    maxLogWeight + Math.log(states.reduce((sum, state) => sum + Math.exp(state.logWeight - maxLogWeight), 0));
  for (const state of states) state.probability = Math.exp(state.logWeight - logZ);
  const expectation = (f) => states.reduce((sum, state) => sum + state.probability * f(state), 0);
  const mean = expectation((state) => state.statistic);
  return {
    states,
    expectation,
    logZ,
    mean,
    variance: expectation((state) => (state.statistic - mean) ** 2),
    marginals: states[0].terms.map((_, index) => expectation((state) => state.terms[index])),
    /** Probability by `spins.join()`. */
    law: new Map(states.map((state) => [state.spins.join(), state.probability])),
  };
}

const listStateIndicators = (spins, width) =>
  Array.from({ length: spins.length * width }, (_, i) => Number(spins[Math.floor(i / width)] === i % width));

function createTableState({ beta }, spins, { stateCounts, factors }) {
  const getEntry = ({ variables, table }) =>
    table[variables.reduce((index, v) => index * stateCounts[v] + spins[v], 0)];
  const energy = factors.reduce((sum, factor) => sum - Math.log(getEntry(factor)), 0);
  const isFeasible = energy < Infinity;
  return {
    spins,
    terms: listStateIndicators(spins, Math.max(...stateCounts)),
    statistic: isFeasible ? energy : 0,
    logWeight: isFeasible ? -beta * energy : -Infinity,
  };
}

export function computeIsingEnergy(model, states, edges = listEdges(model.graph)) {
  const spins = Array.from(states, (state) => (model.spins === "01" ? state : 2 * state - 1));
  const sum = (terms) => terms.reduce((a, b) => a + b, 0);
  return (
    model.offset -
    sum(edges.map(([u, v], e) => model.coupling * (model.weights?.[e] ?? 1) * spins[u] * spins[v])) -
    sum(spins.map((spin, v) => (model.fields?.[v] ?? model.field) * spin))
  );
}

function createState(model, edges, spins, tables) {
  if (tables) return createTableState(model, spins, tables);
  if (model.kind === "ising") {
    const energy = computeIsingEnergy(model, spins, edges);
    return { spins, terms: spins, statistic: energy, logWeight: -model.beta * energy };
  }
  const terms = "q" in model ? edges.map(([u, v]) => Number(spins[u] === spins[v])) : spins;
  const statistic = terms.reduce(
    (sum, term, i) => sum + term * (("q" in model ? model.weights?.[i] : 1) ?? 1),
    0,
  );
  if (model.kind === "colouring")
    return {
      spins,
      terms: listStateIndicators(spins, model.q),
      statistic,
      logWeight: statistic ? -Infinity : 0,
    };
  const logWeight =
    model.kind === "potts"
      ? model.beta * statistic
      : spins.reduce(
          (sum, spin, site) => sum + (spin ? Math.log(model.weights?.[site] ?? model.lambda) : 0),
          0,
        );
  return { spins, terms, statistic, logWeight, probability: 0 };
}
