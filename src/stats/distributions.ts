import { ibeta, normal, studentt } from "jstat";

export function computeNormalQuantile(probability: number): number {
  return normal.inv(probability, 0, 1);
}

export function computeStudentQuantile(probability: number, degreesOfFreedom: number): number {
  return studentt.inv(probability, degreesOfFreedom);
}

/** The probability that an F variable with these degrees of freedom exceeds `ratio`. */
export function computeFisherTail(ratio: number, between: number, within: number): number {
  return ratio === Infinity
    ? 0
    : (ibeta(within / (within + between * ratio), within / 2, between / 2) as number);
}
