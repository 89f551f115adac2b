/** kubectl's output is cut down here, as it is read: it can be of any size, and its secrets stay on this machine. */
import { Dump } from "@/lib/formats/kubernetes/dump";
import { Report } from "@/lib/formats/report";
import type { Diagnostic } from "@/lib/model/imports";
import { runToEnd } from "@/lib/model/steps";
import { fileFailure } from "./failure";
import type { Opened } from "./input";

export async function reduceDumps(
  files: readonly Opened[],
  nestUnder: string | undefined,
): Promise<{ content: Buffer<ArrayBuffer> | undefined; diagnostics: Diagnostic[] }> {
  const report = new Report();
  const dump = new Dump(report, nestUnder);
  for (const { name, chunks } of files) {
    const file = dump.open(name);
    try {
      for await (const chunk of chunks) file.push(chunk);
    } catch (error) {
      throw fileFailure("read", name, error);
    }
    file.end();
  }
  const mirror = runToEnd(dump.finish(Date.now()));
  return {
    content: mirror && Buffer.from(JSON.stringify(mirror)),
    diagnostics: report.diagnostics(),
  };
}
