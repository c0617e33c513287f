import { WORK_PER_SECOND, type Job } from "./job.ts";

const UNITS = [
  ["years", 31_557_600],
  ["days", 86_400],
  ["hours", 3600],
  ["minutes", 60],
] as const;

/** An amount of work as the time that it takes on one core, to two digits. */
export function formatDuration(work: number): string {
  const seconds = work / WORK_PER_SECOND;
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["s", 1];
  return `${Number((seconds / length).toPrecision(2))} ${unit}`;
}

/** Reports the expected duration of a phase, if its work exceeds `minWork`. */
export function announceDuration(phase: string, work: number, job: Job, minWork = 5 * WORK_PER_SECOND): void {
  if (work > minWork)
    job.reportProgress({
      phase,
      done: 0,
      note: `${phase} should take about ${formatDuration(work)} of one core`,
    });
}
