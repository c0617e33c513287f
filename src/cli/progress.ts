import type { SingleBar } from "cli-progress";
import type { Progress } from "../index.ts";
import { printNote } from "./print.ts";

/** A run that ends sooner than this shows no bar, and does not pay for loading one. */
const DELAY_MS = 400;

export interface ProgressDisplay {
  update(progress: Progress): void;
  stop(): void;
}

/** Notes go to standard error, and a bar too if that is a terminal. */
export function showProgress(): ProgressDisplay {
  let bar: SingleBar | undefined;
  let lastProgress: Progress = { phase: "working", done: 0 };
  let stopped = false;

  function drawBar(): void {
    const { phase, done, total } = lastProgress;
    bar?.setTotal(total ?? 1);
    bar?.update(total ? done : 0, {
      phase,
      amount: total ? `${Math.floor((100 * done) / total)}%` : done || "",
    });
  }

  async function startBar(): Promise<void> {
    const { SingleBar } = (await import("cli-progress")).default;
    if (stopped) return;
    bar = new SingleBar({
      format: "{bar} {phase} {amount}",
      barsize: 24,
      barCompleteChar: "█",
      barIncompleteChar: "░",
      clearOnComplete: true,
      linewrap: true,
      gracefulExit: false,
    });
    bar.start(1, 0, { phase: "", amount: "" });
    drawBar();
  }

  const timer = setTimeout(() => process.stderr.isTTY && startBar(), DELAY_MS);
  return {
    update(progress) {
      if (progress.note) {
        if (bar) process.stderr.write("\r\x1b[K");
        printNote(progress.note);
      }
      lastProgress = progress;
      drawBar();
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
      bar?.stop();
    },
  };
}
