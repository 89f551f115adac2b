import { missingSql } from "@/lib/store/testing/schema-diff";
import { main } from "./support/run.js";
import { DIALECTS, migrationsFor, schemaFor } from "./support/schema.js";

await main(async () => {
  for (const dialect of DIALECTS) {
    const sql = await missingSql(dialect, schemaFor(dialect), migrationsFor(dialect));
    if (sql) {
      throw new Error(
        `The ${dialect} migrations lack this. Add it with \`npm run db:migration -- NAME\`.\n\n${sql}`,
      );
    }
    console.log(`The ${dialect} migrations match the schema.`);
  }
});
