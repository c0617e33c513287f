// Every kernel. asc compiles this to WebAssembly, and the bundler to the pure-TypeScript back end.
export { seedStream, shuffle } from "./random";
export * from "./chains/index";
export * from "./elimination/index";
export * from "./ising/index";
export * from "./polymers/index";
export * from "./subsets/index";
export * from "./walks/index";
