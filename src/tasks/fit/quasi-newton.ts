import { dot } from "../../core/arrays.ts";

const HISTORY_LENGTH = 12;

/** The limited-memory BFGS estimate of a convex function's inverse Hessian (Nocedal 1980), over a diagonal one. */
export class QuasiNewton {
  private readonly pairs: { step: Float64Array; change: Float64Array; curvature: number }[] = [];
  private scale = 1;

  constructor(private readonly diagonal: Float64Array) {}

  /** Records a step and the resulting change of the gradient. */
  updateHessian(step: Float64Array, change: Float64Array): void {
    const curvature = dot(step, change);
    if (!(curvature > 0)) return;
    this.scale =
      curvature /
      dot(
        change,
        change.map((value, i) => value * this.diagonal[i]),
      );
    if (this.pairs.push({ step, change, curvature }) > HISTORY_LENGTH) this.pairs.shift();
  }

  /** The step that would bring the gradient to 0. */
  step(gradient: Float64Array): Float64Array {
    let direction = gradient.map((value) => -value);
    const coefficients = this.pairs.toReversed().map(({ step, change, curvature }) => {
      const coefficient = dot(step, direction) / curvature;
      direction = direction.map((value, i) => value - coefficient * change[i]);
      return coefficient;
    });
    direction = direction.map((value, i) => value * this.scale * this.diagonal[i]);
    for (const { step, change, curvature } of this.pairs) {
      const coefficient = coefficients.pop()! - dot(change, direction) / curvature;
      direction = direction.map((value, i) => value + coefficient * step[i]);
    }
    return direction;
  }
}
