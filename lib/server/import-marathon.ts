import { readMarathon } from "@/lib/formats/marathon/import";
import { isMarathon } from "@/lib/formats/marathon/services";
import type { CommandReader } from "./import-reader";
import { documentsOf, isEmptyList, withDocument } from "./import-sources";

export const marathonReader: CommandReader = {
  pick: (sources) => withDocument(sources, (one) => isMarathon(one) || isEmptyList(one)),
  *read(sources, options, { workloads }) {
    const { commands, reading } = yield* readMarathon(documentsOf(sources), options, workloads);
    return {
      commands,
      options: ["role", "scheduler", "removeMissing"],
      reply: { marathon: reading },
    };
  },
};
