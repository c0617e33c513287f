import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  count,
  hardcore,
  InputError,
  matching,
  NoAnswerError,
  potts,
  randomRegular,
} from "../../src/index.ts";
import { listEdges, enumerateModel } from "../support/enumerate.ts";
import {
  analyses,
  bethe,
  cases,
  createGraph,
  readNamedGraph,
  readReferenceCase,
  readReferenceGraph,
} from "../support/reference.ts";

const range = (length) => Array.from({ length }, (_, i) => i);
const path = (n) =>
  createGraph(
    n,
    range(n - 1).map((v) => [v, v + 1]),
  );
const star = (leaves) =>
  createGraph(
    leaves + 1,
    range(leaves).map((v) => [v, leaves]),
  );

function fibonacci(index) {
  let [a, b] = [0n, 1n];
  for (let i = 0; i < index; i++) [a, b] = [b, a + b];
  return String(a);
}

describe("count", () => {
  test.each(cases.filter((entry) => entry.count).map(({ id }) => id))(
    "gives every digit of %s",
    async (id) => {
      const { model, logZ, count: expected } = readReferenceCase(id);
      const result = await count(model);
      expect(result).toMatchObject({ count: expected, method: "exact", guarantee: "exact" });
      expect(result.logZ.value).toBeCloseTo(logZ, 9);
    },
  );

  test("gets right the sizes that overflow naive code", async () => {
    expect((await count(hardcore(path(2000)))).logZ.value).toBeCloseTo(962.581354813, 8);
    expect((await count(hardcore(star(2000)))).logZ.value).toBeCloseTo(1386.29436112, 8);
    expect((await count(hardcore(star(2000)))).count).toBe(String(2n ** 2000n + 1n));
    expect((await count(hardcore(path(77)))).count).toBe("14472334024676221");
    const k8 = createGraph(
      8,
      range(8).flatMap((u) => range(u).map((v) => [u, v])),
    );
    expect((await count(matching(k8, { weights: { "0,1": 1e6 } }))).count).toBe("76000688");
    expect(await count(hardcore(createGraph(0, [])), { polynomial: true })).toMatchObject({
      count: "1",
      polynomial: ["1"],
    });
  });

  test("counts the independent sets of paths of every length, as Fibonacci numbers", async () => {
    for (const n of [...range(130).slice(1), 1452, 1453, 1454, 1455, 1456])
      expect((await count(hardcore(path(n)), { backend: n % 2 ? "js" : "wasm" })).count).toBe(
        fibonacci(n + 2),
      );
  });

  test("gives 1000 digits by default, more on request, and none for digits 0", async () => {
    expect((await count(hardcore(path(4784)))).count).toHaveLength(1000);
    expect((await count(hardcore(path(4785)))).count).toBeUndefined();
    expect((await count(hardcore(path(9000)), { digits: 5000, workers: 2 })).count).toBe(fibonacci(9002));
    expect((await count(hardcore(path(5)), { digits: 0 })).count).toBeUndefined();
  });

  test("gives no count where Z is not an integer, and q^n for Potts at beta 0", async () => {
    expect((await count(hardcore(path(5), { lambda: 0.5 }))).count).toBeUndefined();
    expect((await count(potts(path(5), { q: 3, beta: 1 }))).count).toBeUndefined();
    expect((await count(potts(path(50), { q: 3, beta: 0, pins: { 2: 1 } }))).count).toBe(String(3n ** 49n));
  });

  test("gives the reference polynomials, whatever lambda is", async () => {
    for (const entry of analyses) {
      const { graph } = readReferenceGraph(entry.graph);
      const polynomial = async (model) => (await count(model, { polynomial: true })).polynomial;
      expect(await polynomial(hardcore(graph, { lambda: 0 }))).toEqual(
        entry.independencePolynomial.map(String),
      );
      expect(await polynomial(matching(graph))).toEqual(entry.matchingPolynomial.map(String));
    }
    const { polynomial } = await count(matching(readNamedGraph("c-60")), { polynomial: true });
    expect(polynomial[30]).toBe("12500");
    expect(polynomial.reduce((sum, term) => sum + BigInt(term), 0n)).toBe(1417036634543488n);
  });

  test.each([hardcore, matching])("matches enumeration with pins and integer weights (%#)", (define) =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(7), fc.nat(7)), { maxLength: 14, size: "max" }),
        fc.array(fc.constantFrom(1, 2, 977, 1e15), { minLength: 15, maxLength: 15 }),
        fc.nat(1),
        async (pairs, values, spin) => {
          const graph = createGraph(8, [[0, 1], ...pairs]);
          const pins = [[define === hardcore ? 0 : [0, 1], spin]];
          const weights = Float64Array.from(
            { length: define === hardcore ? 8 : graph.edgeCount },
            (_, site) => values[site],
          );
          const { states } = enumerateModel(define(graph, { pins }));
          const weigh = ({ spins }) =>
            spins.reduce((product, on, site) => (on ? product * BigInt(weights[site]) : product), 1n);
          expect((await count(define(graph, { pins, weights }))).count).toBe(
            String(states.reduce((sum, state) => sum + weigh(state), 0n)),
          );
          const sizes = range(1 + Math.max(...states.map(({ statistic }) => statistic)));
          expect((await count(define(graph, { pins }), { polynomial: true })).polynomial).toEqual(
            sizes.map((size) => String(states.filter(({ statistic }) => statistic === size).length)),
          );
        },
      ),
      { seed: 3, numRuns: 60 },
    ),
  );

  test("adds an exact part and a pin to a part that it can only bound", async () => {
    // A cubic graph, a path of 77, and a vertex pinned with weight 5.
    const cubic = randomRegular(1000, 3, { seed: 1 });
    const pairs = [...listEdges(cubic), ...range(76).map((v) => [1000 + v, 1001 + v])];
    const model = hardcore(createGraph(1078, pairs), { weights: { 1077: 5 }, pins: { 1077: 1 } });
    const {
      logZ,
      guarantee,
      count: digits,
    } = await count(model, { epsilon: 0.5, seed: 1, confidence: 0.99999 });
    expect(guarantee).not.toBe("exact");
    expect(digits).toBeUndefined();
    expect(logZ.upper - logZ.lower).toBeLessThanOrEqual(1);
    // Short cycles move a cubic graph about 0.1 from its Bethe value.
    const { logZPerVertex } = bethe.find(({ id }) => id === "hardcore-regular-3-l1");
    expect(Math.abs(logZ.value - 1000 * logZPerVertex - Math.log(5 * Number(fibonacci(79))))).toBeLessThan(
      0.5 + 0.3,
    );
  });

  test("refuses a precision that no method reaches, and names one that is within reach", async () => {
    const refusal = count(hardcore(randomRegular(1000, 5, { seed: 1 })), { epsilon: 1e-8, seed: 1 });
    await expect(refusal).rejects.toThrow(NoAnswerError);
    await expect(refusal).rejects.toThrow(/within reach/);
  });

  test.each([
    [{ epsilon: 0 }, /epsilon/],
    [{ confidence: 95 }, /confidence/],
    [{ digits: -1 }, /digits/],
    [{ method: "glauber" }, /method/],
    [{ method: "anneal", polynomial: true }, /needs the method exact/],
  ])("refuses %o", async (options, message) => {
    const refusal = count(hardcore(path(3)), options);
    await expect(refusal).rejects.toThrow(InputError);
    await expect(refusal).rejects.toThrow(message);
  });
});
