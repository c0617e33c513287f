export { bipartiteHardcore, type BipartiteHardcore } from "../../models/polymer-hardcore.ts";
export {
  polymerModel,
  type Polymer,
  type PolymerModel,
  type PolymerModelOptions,
} from "../../models/polymer.ts";
export {
  countPolymers,
  samplePolymers,
  type PolymerCountOptions,
  type PolymerSample,
  type PolymerSampleOptions,
} from "./tasks.ts";
