declare module "virtual:kernels" {
  const base64: string;
  export default base64;
}

declare module "comlink/dist/esm/node-adapter.mjs" {
  export { default } from "comlink/dist/esm/node-adapter";
}

declare module "edmonds-blossom-fixed" {
  /** A maximum-weight matching: the mate of each vertex, or -1. */
  export default function blossom(
    edges: [u: number, v: number, weight: number][],
    hasMaxCardinality?: boolean,
  ): number[];
}
