import { type Parameters, queryString } from "@/lib/model/paths";

/** Where a table is: its page's path, and the parameters that hold its sort, filters and page. */
export interface Address {
  readonly path: string;
  readonly parameters: Parameters;
}

/** Any change but a change of page goes back to the first. */
export function changed({ path, parameters }: Address, changes: Parameters): string {
  return path + queryString({ ...parameters, page: undefined, ...changes });
}

/** What a page's component is given. */
export interface ViewProps<View> {
  readonly cluster: string;
  readonly address: Address;
  readonly view: View;
}
