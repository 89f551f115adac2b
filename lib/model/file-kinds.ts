/** Tells an import's files apart by how they begin. The page and the command use it to sift a folder. */
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** How much of a file is enough to tell. */
export const HEAD_BYTES = 16 * 1024;

export type FileKind =
  | "export"
  | "archive"
  | "fabric-xml"
  /** A reply of Service Fabric's REST API, whose `Manifest` holds the XML. */
  | "fabric-reply"
  | "fabric-config"
  /** Objects or lists of them, as JSON or YAML. */
  | "kubernetes"
  | "other-xml"
  /** Known only once it is parsed, as Mesos's and Marathon's files are. */
  | "other-json"
  | "binary"
  | "text";

const MANIFEST_ROOTS = ["ApplicationManifest", "ServiceManifest", "ClusterManifest"];

/** A file under such a name is read whatever it holds, so that a damaged one is not passed over. */
const XML_NAME =
  /(^|\/)((Application|Service|Cluster)Manifest|ApplicationParameters\/[^./][^/]*)\.xml$/i;
const CONFIG_NAME = /(^|\/)ClusterConfig[^/]*\.json$/i;

export function headOf(bytes: Uint8Array): string {
  return legacyHookDecode(bytes.subarray(0, HEAD_BYTES));
}

/** The first element's name without its prefix, and the text of its attributes. */
export function rootOf(head: string): { name: string; attributes: string } | undefined {
  const uncommented = head.replace(/<!--[^]*?(-->|$)/g, "");
  const [, name, attributes = ""] =
    /<(?:[\w.-]+:)?([a-z_][\w.-]*)([^<>]*)/i.exec(uncommented) ?? [];
  return name === undefined ? undefined : { name, attributes };
}

function xmlKind(head: string): FileKind {
  const { name = "", attributes = "" } = rootOf(head) ?? {};
  // Many formats have a root of this name.
  const holdsParameters = name === "Application" && /fabric/i.test(attributes);
  return holdsParameters || MANIFEST_ROOTS.includes(name) ? "fabric-xml" : "other-xml";
}

function jsonKind(head: string): FileKind {
  if (/"format"\s*:\s*"apportion-cluster"|"lastSubmission"\s*:/.test(head)) return "export";
  if (/"Manifest"\s*:\s*"(\s|\\[rnt]|\\ufeff)*(<|\\u003c)/i.test(head)) return "fabric-reply";
  // Azure's deployment templates use the same words, and an agent's attributes may.
  if (/deploymentTemplate\.json|"hostname"\s*:/i.test(head)) return "other-json";
  const isConfig = /"(nodeTypeRef|nodeTypes|clusterConfigurationVersion)"\s*:/i.test(head);
  return isConfig ? "fabric-config" : "other-json";
}

function isKubernetes(head: string): boolean {
  const isJson = /^\s*[[{]/.test(head);
  // Any platform's labels may have the keys below.
  if (isJson && !/"(items|metadata)"\s*:\s*[[{]/.test(head)) return false;
  const field = (name: string): string =>
    isJson ? `"${name}"\\s*:\\s*"` : `^[ -]*${name}: +["']?`;
  // Service Fabric's and Azure's files have a date as their `apiVersion`.
  const version = new RegExp(`${field("apiVersion")}([a-z.\\d-]+/)?v\\d`, "m");
  return (
    version.test(head) || new RegExp(`${field("kind")}(Node|Pod)(List)?["'\\s]`, "m").test(head)
  );
}

function kindByContent(head: string): FileKind {
  if (/^PK(\x03\x04|\x05\x06)/.test(head)) return "archive";
  if (head.includes("\0")) return "binary";
  if (/^\s*<[?!a-z]/i.test(head)) return xmlKind(head);
  // A reply saved with its headers, which the reader of JSON explains.
  if (/^HTTP\/[\d.]+ \d{3}/.test(head)) return "other-json";
  if (/^\{"format":"apportion-mirror"/.test(head)) return "other-json";
  if (!/"format"\s*:\s*"apportion-/.test(head) && isKubernetes(head)) return "kubernetes";
  // A list, or an event stream, whose every record follows its length.
  if (/^\s*(\[\s*(\{|\]\s*$)|\d+\s*\n\{")/.test(head)) return "other-json";
  return /^\s*(\/[/*][^{]*)?\{\s*["/}]/.test(head) ? jsonKind(head) : "text";
}

export function isFabric(kind: FileKind): boolean {
  return kind.startsWith("fabric-");
}

export function kindOf(path: string, bytes: Uint8Array): FileKind {
  const kind = kindByContent(headOf(bytes));
  if (isFabric(kind) || ["export", "archive", "kubernetes"].includes(kind)) return kind;
  if (XML_NAME.test(path)) return "fabric-xml";
  return CONFIG_NAME.test(path) ? "fabric-config" : kind;
}

/** Whether a file of a folder or an archive is worth a look. */
export function mayBeManifest(path: string): boolean {
  return /\.(xml|json)$/i.test(path) && !/(^|\/)(\.git|node_modules|__MACOSX)\//.test(path);
}

/** What an import takes of a folder: its Service Fabric files, or with none its packages, tables and JSON. */
export async function siftFolder<Entry extends { readonly path: string }>(
  entries: readonly Entry[],
  readHead: (entry: Entry) => Promise<Uint8Array>,
): Promise<Entry[]> {
  const manifests: Entry[] = [];
  for (const entry of entries.filter(({ path }) => mayBeManifest(path))) {
    if (isFabric(kindOf(entry.path, await readHead(entry)))) manifests.push(entry);
  }
  if (manifests.length > 0) return manifests;
  const taken: Entry[] = [];
  for (const entry of entries) {
    const [, extension = ""] =
      /(?:^|\/)[^./][^/]*\.(sfpkg|csv|tsv|jsonl?|ya?ml)$/i.exec(entry.path) ?? [];
    const isYaml = /^y/i.test(extension);
    if (isYaml ? kindOf(entry.path, await readHead(entry)) === "kubernetes" : extension)
      taken.push(entry);
  }
  return taken;
}
