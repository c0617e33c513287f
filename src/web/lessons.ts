// Prepared settings, each with a note. test/web/lessons.test.ts checks what the notes predict, at the lessons' speeds.
import { FULLERENE_FILE } from "./fullerene.ts";
import { createKey, DEFAULTS, type Settings } from "./settings.ts";

export interface Lesson {
  title: string;
  /** What to watch, and what to try. */
  note: string;
  settings: Settings;
}

export const LESSONS: Lesson[] = [
  {
    title: "Hard squares",
    note: "No two particles may be neighbours. Raise λ to 6, past the mark: within half a minute they crowd into large domains on the even or the odd squares. Lower λ to 1, and the domains dissolve.",
    settings: {},
  },
  {
    title: "G(n, d/n)",
    note: "With mean degree 3, Glauber dynamics mixes rapidly below λ = 27/16. Lower λ to 0.5, and the histogram follows within seconds. Raise it to 50, and its mean is still drifting after half a minute.",
    settings: { graph: "gnp:n=300,d=3", lambda: "1.6875", speed: "3" },
  },
  {
    title: "Matchings of C₆₀",
    note: "At λ = 1 the histogram meets the exact law within half a minute. Matchings have no phase transition, but the chain slows as λ grows: at λ = 50, choose the speed “Flat out”. Count gives the number of matchings.",
    settings: { graph: FULLERENE_FILE, model: "matching", lambda: "1", speed: "3" },
  },
  {
    title: "Potts polymers",
    note: "At low temperature one colour dominates, and the other vertices form small connected sets: the polymers. Lower β to 1, below the mark, and within half a minute they cover over half of the graph.",
    settings: {
      graph: "regular:n=300,d=3",
      model: "potts",
      q: "3",
      beta: "1.6",
      view: "polymers",
      speed: "3",
    },
  },
  {
    title: "Perfect sampling",
    note: "Coupling from the past follows every initial state at once. A site is undecided while two of them could disagree there. At λ = 0.7 none is left after a few seconds, and the run repeats. At λ = 5 most sites stay undecided.",
    settings: { graph: "torus:96x96", lambda: "0.7", view: "bounds", speed: "10" },
  },
  {
    title: "Spin glass",
    note: "Each coupling is +1 or −1 at random, so no state satisfies every edge. At β = 0.5 the spins flicker. Raise β to 3: most of them freeze, in no visible pattern, and the energy creeps down long after the change.",
    settings: { graph: "torus:64x64", model: "ising", disorder: "plus-minus", beta: "0.5", speed: "30" },
  },
  {
    title: "Domino tilings",
    note: "A perfect matching of a grid is a domino tiling. Each picture is an independent uniform sample. Count gives the number of tilings, and Estimate gives a domino the probability ½ in a corner and about ¼ in the centre. On grid:11x11 there is none.",
    settings: {
      graph: "grid:12x12",
      model: "matching",
      perfect: "yes",
      lambda: "1",
      view: "samples",
      speed: "1",
    },
  },
  {
    title: "First-order transition",
    note: "With 10 colours the Potts transition is of first order. Near the mark the ordered and disordered phases coexist, and within seconds the histogram has two peaks. At β = 1.35 or 1.5 only one is left.",
    settings: {
      graph: "torus:16x16",
      model: "potts",
      q: "10",
      beta: "1.41",
      view: "swendsen-wang",
      speed: "120",
    },
  },
];

export const getLessonSettings = (lesson: Lesson): Settings => ({ ...DEFAULTS, ...lesson.settings });

/** A lesson stays open while its control parameter, speed and seed change. */
export function findLesson(settings: Settings): Lesson | undefined {
  return LESSONS.find((lesson) => {
    const own = Object.keys(lesson.settings).filter((name) => !["lambda", "beta", "speed"].includes(name));
    const names = ["graph", "digest", "model", "view", ...own];
    return createKey(getLessonSettings(lesson), names) === createKey(settings, names);
  });
}
