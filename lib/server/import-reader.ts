/** What stands between an import and the reader of one format. */
import type { Plan } from "@/lib/engine/decide";
import type { ClusterState } from "@/lib/engine/state";
import type { SourcedCommand } from "@/lib/formats/commands";
import type { JsonDocument } from "@/lib/formats/documents";
import type { Report } from "@/lib/formats/report";
import type { SortedFile } from "@/lib/formats/upload";
import type { Diagnostic } from "@/lib/model/imports";
import type { SnapshotReading } from "@/lib/model/readings";
import type { ClusterRecords, Mirror } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import type { ImportOutcome } from "@/lib/views/api/schemas";
import type { ReadingOptions } from "./imports";
import type { Batch } from "./write-path";

export interface Source extends SortedFile {
  /** For JSON that is known only once it is parsed. */
  readonly document?: JsonDocument;
}

export type Sources = readonly [Source, ...Source[]];
export type OptionName = keyof ReadingOptions;

export interface Importing {
  readonly base: ClusterState;
  readonly options: ReadingOptions;
  readonly report: Report;
  readonly now: number;
}

interface Reader {
  /** Its own among the files that no reader before it has taken. */
  readonly pick: (sources: readonly Source[]) => Source[];
}

/** Of files that become the whole of a cluster. */
export interface ClusterReader extends Reader {
  /** Why no other file may come with its own: a sentence without its full stop. */
  readonly alone: string;
  readonly options: readonly OptionName[];
  /** A mirror of this platform is refreshed without the option `replace`. */
  readonly platform?: Mirror["platform"];
  /** Undefined once the reason is reported. */
  readonly read: (sources: Sources, importing: Importing) => Steps<ClusterReading | undefined>;
}

export interface ClusterReading {
  readonly decide: (now: number) => Steps<Plan>;
  readonly snapshot?: SnapshotReading;
  readonly isRoutine?: boolean;
}

/** Of files that become commands. One import may have several such readers. */
export interface CommandReader extends Reader {
  readonly read: (
    sources: Sources,
    options: ReadingOptions,
    existing: ClusterRecords,
  ) => Steps<CommandReading>;
}

type Described = Pick<
  ImportOutcome,
  "diagnostics" | "files" | "serviceFabric" | "snapshot" | "marathon"
>;

export interface CommandReading {
  readonly commands: readonly SourcedCommand[];
  /** Besides those in the reports of its documents. */
  readonly diagnostics?: readonly Diagnostic[];
  /** Those that these files have a use for. */
  readonly options: readonly OptionName[];
  /** Its members of the reply, and of a refusal. */
  readonly reply: Partial<Described>;
  readonly ifRefused?: Partial<Described>;
  /** What shows only in the cluster that the import leaves. */
  readonly review?: (after: ClusterState) => Diagnostic[];
}

/** What the files come to, for the write path. */
export interface Understood extends Pick<
  Batch<unknown>,
  "intent" | "inputs" | "decide" | "replaces" | "isRoutine"
> {
  readonly describe: (after: ClusterState) => Described;
}
