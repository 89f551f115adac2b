/** A lead's request for more quota. It is stored beside its cluster, and changes nothing until it is approved. */
import type { PublicAmounts } from "./amounts";

/** `approved-elsewhere`: on an observed cluster, until the mirror shows the change. */
export const REQUEST_STATUSES = [
  "open",
  "approved-elsewhere",
  "approved",
  "declined",
  "withdrawn",
] as const;

/** Only what changes. Every other amount stays as the role has it. */
export interface QuotaChange {
  readonly guarantee: PublicAmounts;
  readonly limit: PublicAmounts;
  readonly expiresAt?: number;
}

export interface RecentUse {
  readonly hours: number;
  readonly hoursAtLimit: number;
  readonly pending: number;
  readonly resources: Readonly<Record<string, { now: number; mean: number; peak: number }>>;
}

export interface QuotaRequest {
  readonly id: string;
  readonly version: number;
  readonly role: string;
  readonly status: (typeof REQUEST_STATUSES)[number];
  readonly asked: QuotaChange;
  readonly reason: string;
  readonly by: string;
  readonly at: number;
  readonly use: RecentUse;
  readonly answer?: {
    readonly by: string;
    readonly at: number;
    readonly note?: string;
    readonly granted?: QuotaChange;
    /** For an observed cluster: the change to run there. */
    readonly script?: string;
  };
  /** Its answer has been read. */
  readonly dismissed?: true;
}

export function isOpen({ status }: Pick<QuotaRequest, "status">): boolean {
  return status === "open" || status === "approved-elsewhere";
}
