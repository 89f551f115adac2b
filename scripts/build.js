import { ensureBuilt } from "./support/build.js";
import { main } from "./support/run.js";

await main(ensureBuilt);
