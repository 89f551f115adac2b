export interface FabricOptions {
  readonly role?: string;
  readonly application?: string;
  readonly parameterFile?: string;
  readonly parameters?: Readonly<Record<string, string | number | boolean>>;
  readonly machine?: Readonly<Record<string, number | string>>;
  readonly removeMissing?: boolean;
}
