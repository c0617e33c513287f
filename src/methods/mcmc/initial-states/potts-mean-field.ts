// Naive mean-field theory for the Potts model. A few colours are explicit and the others share one probability, so a
// sweep costs O((n + m) * explicit colours) at any q.
import { exp, log } from "../../../core/elementary.ts";
import { nextBelow, nextUniform, type Stream } from "../../../core/random.ts";
import { edgeEnds } from "../../../graph/graph.ts";
import { FREE, type PottsModel } from "../../../models/model.ts";

export class PottsMeanField {
  /** A row for each vertex: the probability of each explicit colour, then of each single other colour. */
  private readonly probabilities: Float64Array;
  private readonly width: number;
  private readonly otherColours: number[];

  constructor(
    private readonly model: PottsModel,
    private readonly colours: number[],
  ) {
    this.width = colours.length + 1;
    this.probabilities = new Float64Array(model.graph.vertexCount * this.width);
    this.otherColours = Array.from({ length: model.q }, (_, colour) => colour).filter(
      (colour) => !colours.includes(colour),
    );
  }

  static getSweepWork({ graph }: PottsModel, colourCount: number): number {
    return (colourCount + 1) * (25 * graph.vertexCount + 3 * graph.edgeCount);
  }

  /** Each free vertex takes the colour that `getColour` gives, or the uniform distribution for FREE. */
  initialise(getColour: (vertex: number) => number): void {
    const { probabilities, width, model } = this;
    for (let v = 0; v < model.graph.vertexCount; v++) {
      const colour = this.isFree(v) ? getColour(v) : model.pins![v];
      const column = this.colours.indexOf(colour);
      probabilities.fill(colour === FREE ? 1 / model.q : 0, v * width, (v + 1) * width);
      // Against a free neighbour, a pin of another colour acts as a uniform choice among the other colours.
      if (column >= 0) probabilities[v * width + column] = 1;
      else if (colour !== FREE) probabilities[(v + 1) * width - 1] = 1 / this.otherColours.length;
    }
  }

  /** One sweep of coordinate ascent, p_v(c) ~ exp(beta * the sum over neighbours u of p_u(c)). Returns the maximum change. */
  runSweep(beta: number): number {
    const { probabilities, width } = this;
    const { offsets, neighbours, vertexCount } = this.model.graph;
    const weights = new Float64Array(width);
    const usedWidth = this.otherColours.length > 0 ? width : width - 1;
    let maxChange = 0;
    for (let v = 0; v < vertexCount; v++) {
      if (!this.isFree(v)) continue;
      let [maxField, total] = [0, 0];
      for (let column = 0; column < usedWidth; column++) {
        let field = 0;
        for (let i = offsets[v]; i < offsets[v + 1]; i++)
          field += probabilities[neighbours[i] * width + column];
        maxField = Math.max(maxField, (weights[column] = field));
      }
      for (let column = 0; column < usedWidth; column++)
        total += this.getMultiplicity(column) * (weights[column] = exp(beta * (weights[column] - maxField)));
      for (let column = 0; column < usedWidth; column++) {
        maxChange = Math.max(
          maxChange,
          Math.abs(weights[column] / total - probabilities[v * width + column]),
        );
        probabilities[v * width + column] = weights[column] / total;
      }
    }
    return maxChange;
  }

  computeFreeEnergy(): number {
    const { probabilities, width } = this;
    const { graph, beta, pins } = this.model;
    const ends = edgeEnds(graph);
    let [agreement, entropy] = [0, 0];
    for (let i = 0; i < ends.length; i += 2) {
      const [u, v] = [ends[i], ends[i + 1]];
      if (!this.isFree(u) && !this.isFree(v)) agreement += Number(pins![u] === pins![v]);
      else
        for (let column = 0; column < width; column++)
          agreement +=
            this.getMultiplicity(column) *
            probabilities[u * width + column] *
            probabilities[v * width + column];
    }
    for (let i = 0; i < probabilities.length; i++)
      if (probabilities[i] > 0 && this.isFree(Math.floor(i / width)))
        entropy -= this.getMultiplicity(i % width) * probabilities[i] * log(probabilities[i]);
    return beta * agreement + entropy;
  }

  drawState(stream: Stream): Uint8Array {
    const { probabilities, width, colours, otherColours } = this;
    return new Uint8Array(this.model.graph.vertexCount).map((_, v) => {
      let remainder = nextUniform(stream);
      for (let column = 0; column < colours.length; column++)
        if ((remainder -= probabilities[v * width + column]) < 0) return colours[column];
      return otherColours.length > 0 ? otherColours[nextBelow(stream, otherColours.length)] : colours[0];
    });
  }

  private isFree(vertex: number): boolean {
    return !this.model.pins || this.model.pins[vertex] === FREE;
  }

  private getMultiplicity(column: number): number {
    return column < this.colours.length ? 1 : this.otherColours.length;
  }
}
