#!/usr/bin/env node
import { run } from "./program";

// `print` hears of a failed write by its callback. Unheard, the event would end in a stack trace.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

process.exitCode = await run(process.argv.slice(2));
