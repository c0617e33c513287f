export { count, type CountOptions, type CountResult, type ZeroCountResult } from "./count.ts";
