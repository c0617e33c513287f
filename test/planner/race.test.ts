// The planner's rules, on scripted candidates that only reserve work.
import { expect, test } from "vitest";
import { InputError, NoAnswerError } from "../../src/core/errors.ts";
import { Job } from "../../src/engine/job.ts";
import { grid } from "../../src/index.ts";
import { Budget } from "../../src/planner/budget.ts";
import { raceCandidates } from "../../src/planner/race.ts";
import { expectRefusal } from "../support/refusals.ts";

const SECOND = 1e9;
const createRun = (seconds, extra = {}) => ({ work: seconds * SECOND, ...extra });
const createPilot = (seconds, forecast, extra = {}) =>
  createRun(seconds, { forecast: forecast * SECOND, isPilot: true, ...extra });

/** Each script lists a candidate's reservations, and may end in an error to throw. */
function startRace(scripts, { seconds, premiums = {} } = {}) {
  const [granted, released, notes] = [[], [], []];
  const candidates = Object.entries(scripts).map(([label, script]) => ({
    label,
    premium: premiums[label],
    async run(budget) {
      try {
        for (const step of script) {
          if (step instanceof Error) throw step;
          await budget.reserve(step);
          granted.push(label);
        }
        return label;
      } finally {
        released.push(label);
      }
    },
  }));
  const budget = new Budget(seconds, grid(2, 2));
  const job = new Job({ seed: 1, onProgress: ({ note }) => notes.push(note) });
  return { result: raceCandidates(candidates, budget, job), granted, released, notes, budget };
}

test("the cheapest method wins whatever the order, and the paused ones are released without running", async () => {
  const { result, granted, released } = startRace({
    a: [createRun(2)],
    b: [createRun(1)],
    c: [createRun(3)],
  });
  expect(await result).toBe("b");
  expect([granted, released.toSorted()]).toEqual([["b"], ["a", "b", "c"]]);
});

test("a premium is worth that multiple of the cost, and no more", async () => {
  const scripts = { chain: [createRun(1)], proof: [createRun(4)] };
  expect(await startRace(scripts, { premiums: { proof: 5 } }).result).toBe("proof");
  expect(await startRace(scripts, { premiums: { proof: 3 } }).result).toBe("chain");
});

test("a method that proves costly pauses, and resumes once the alternative has failed", async () => {
  const { result, granted } = startRace({
    a: [createRun(1), createRun(20)],
    b: [createRun(2), new NoAnswerError("stuck")],
  });
  expect([await result, granted]).toEqual(["a", ["a", "b", "a"]]);
});

test("a pilot runs before a known run only if it may save nine tenths of it", async () => {
  expect(await startRace({ known: [createRun(9)], pilot: [createPilot(1, 1)] }).result).toBe("known");
  expect(await startRace({ known: [createRun(11)], pilot: [createPilot(1, 1)] }).result).toBe("pilot");
});

test("a pilot with an inflated forecast resumes if its next stage is cheap", async () => {
  const { result } = startRace({ steady: [createPilot(1, 5)], transient: [createPilot(0.1, 50)] });
  expect(await result).toBe("transient");
});

test("the methods share one budget", async () => {
  const scripts = { a: [createRun(3), new NoAnswerError("stuck")], b: [createRun(4)] };
  const { result, budget } = startRace(scripts, { seconds: 6 });
  await expectRefusal(result, "BUDGET_EXCEEDED", /b: requires at least 4.* s; the budget allows 3.* s/);
  expect(budget.spentWork).toBe(3 * SECOND);
  expect(await startRace(scripts, { seconds: 7 }).result).toBe("b");
});

test("by default pilots stop at about 100 s, but a checked run may go on", async () => {
  const { result, granted } = startRace({ a: [createPilot(60, 60), createPilot(60, 60)] });
  await expectRefusal(result, "BUDGET_EXCEEDED", /--budget 240 should suffice/);
  expect(granted).toEqual(["a"]);
  expect(await startRace({ a: [createPilot(60, 60), createRun(5000)] }).result).toBe("a");
});

test("a refusal has a line for each method, in order, and then the budget", async () => {
  const { result, granted } = startRace(
    {
      wide: [new InputError("too wide", "MEMORY_LIMIT")],
      slow: [createRun(1), createRun(1, { forecast: 5 * SECOND, requiredWork: 8 * SECOND })],
      stuck: [createPilot(1, 3, { isStalled: true, describeShortfall: (work) => `stuck with ${work} left` })],
    },
    { seconds: 2 },
  );
  const { message, code } = await result.catch((error) => error);
  expect([code, ...message.split("\n")]).toEqual([
    "BUDGET_EXCEEDED",
    "no method gave a trustworthy result",
    "  wide: too wide",
    expect.stringMatching(/^ {2}slow: requires at least 5/),
    "  stuck: stuck with 1000000000 left",
    "--budget 25 should suffice.",
  ]);
  expect(granted).toEqual(["slow"]);
});

test.each([
  ["NOT_CONVERGED", /No --budget is known/, { a: [createPilot(1, 9, { isStalled: true })] }],
  ["BUDGET_EXCEEDED", /--budget 100 should suffice/, { a: [createPilot(1, 9)] }],
  ["SIZE_LIMIT", /^too large$/, { a: [new InputError("too large", "SIZE_LIMIT")] }],
])("a refusal has the code %s", (code, pattern, scripts) =>
  expectRefusal(startRace(scripts, { seconds: 2 }).result, code, pattern),
);

test("an unexpected error ends the race, and releases the paused methods", async () => {
  const { result, released } = startRace({ a: [createRun(2)], b: [createRun(1), new TypeError("a bug")] });
  await expect(result).rejects.toThrow(TypeError);
  expect(released).toEqual(["b", "a"]);
});

test("a long run and each change of method are announced, and a short run is not", async () => {
  const short = startRace({ a: [createPilot(0.1, 0.2), createRun(1)] });
  const long = startRace({
    a: [createPilot(4, 4), createPilot(4, 4), new NoAnswerError("stuck")],
    b: [createRun(50), createRun(10)],
  });
  await Promise.all([short.result, long.result]);
  expect([short.notes, long.notes]).toEqual([
    [],
    ["running a pilot of a", "b should take about 50 s of one core"],
  ]);
});
