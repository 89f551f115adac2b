import { config } from "zod";

// Otherwise zod tries `eval`, which the content security policy forbids and the browser reports.
config({ jitless: true });
