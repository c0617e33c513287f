#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// The cache applies only to modules that load after this call.
enableCompileCache();
void import("./main.ts").then(({ main }) => main(process.argv));
