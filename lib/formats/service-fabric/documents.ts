/** Files to trees, sorted by what they describe. */
import { LIMITS } from "@/lib/model/limits";
import { compareText } from "@/lib/model/order";
import type { Steps } from "@/lib/model/steps";
import { type FileReport, type Report, shortened } from "../report";
import { readText } from "../text";
import type { SortedFile } from "../upload";
import {
  attributeOf,
  contentOf,
  type Document,
  type Element,
  Unreadable,
  ValueBudget,
} from "./element";
import { parseJsonTree } from "./json-tree";
import { parseXml } from "./xml";

export type Documents = Record<"applications" | "services" | "parameters" | "clusters", Document[]>;

/** What the root of a ClusterConfig.json is called, since JSON gives it no name. */
export const CLUSTER_CONFIG = "ClusterConfig";

const SHELVES = new Map<string, keyof Documents>([
  ["ApplicationManifest", "applications"],
  ["ServiceManifest", "services"],
  ["Application", "parameters"],
  ["ClusterManifest", "clusters"],
  [CLUSTER_CONFIG, "clusters"],
]);

function* documentIn(
  { name, bytes, format }: SortedFile,
  budget: ValueBudget,
  reportOn: (file: string) => FileReport,
): Steps<Document | undefined> {
  let file = name;
  try {
    if (bytes.length > LIMITS.manifestBytes) {
      const most = LIMITS.manifestBytes / 2 ** 20;
      throw new Unreadable(`This is past the limit of ${most} MiB for one manifest`);
    }
    let text = readText(bytes, reportOn(file));
    if (text === undefined) return undefined;
    let root: Element;
    if (format === "fabric-config") {
      root = { ...parseJsonTree(text, budget), name: CLUSTER_CONFIG };
    } else {
      if (format === "fabric-reply") {
        text = attributeOf(parseJsonTree(text, budget), "Manifest")?.value ?? "";
        // From here on, lines are those of the XML.
        file = `${name} (Manifest)`;
      }
      root = yield* parseXml(text, budget);
    }
    return { file, root, report: reportOn(file) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    reportOn(file).error(error.message, error.line);
    return undefined;
  }
}

export function* readDocuments(files: readonly SortedFile[], report: Report): Steps<Documents> {
  const documents: Documents = { applications: [], services: [], parameters: [], clusters: [] };
  const budget = new ValueBudget();
  const seen = new Set<string>();
  for (const file of files.toSorted((one, two) => compareText(one.name, two.name))) {
    const document = yield* documentIn(file, budget, (name) => report.about(name));
    if (budget.isSpent) break;
    if (!document) continue;
    const { root } = document;
    const shelf = SHELVES.get(root.name);
    if (!shelf) {
      const message = `The root is <${shortened(root.name)}>, which is not that of a whole manifest or parameter file`;
      document.report.error(message, root.line);
      continue;
    }
    // A project's folder holds its manifests twice once it is built. Parameter files go by name.
    const content = shelf === "parameters" ? file.name : contentOf(root);
    if (!seen.has(content)) documents[shelf].push(document);
    seen.add(content);
    yield;
  }
  return documents;
}
