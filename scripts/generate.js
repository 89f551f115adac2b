import { ensureGenerated } from "./support/generate.js";
import { main } from "./support/run.js";

await main(ensureGenerated);
