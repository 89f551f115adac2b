import { readCsvImport } from "@/lib/formats/csv/import";
import { isFabric } from "@/lib/model/file-kinds";
import type { CommandReader } from "./import-reader";

/** It takes whatever is not known to be something else, and says why that is no table. */
export const csvReader: CommandReader = {
  pick: (sources) => sources.filter(({ format, document }) => !document && !isFabric(format)),
  *read(sources, options, existing) {
    const { readings, ...read } = yield* readCsvImport(sources, options, existing);
    return {
      ...read,
      options: ["role", "roleColumn", "machine", "removeMissing", "decimal", "dateOrder"],
      reply: { files: readings },
    };
  },
};
