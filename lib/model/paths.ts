export type Parameters = Readonly<Record<string, string | number | undefined>>;

/** "?a=1", leaving out what is unset or empty; "" if that is everything. */
export function queryString(parameters: Parameters): string {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

/** The address of one of a cluster's pages. */
export function clusterPath(
  cluster: string,
  segments: readonly string[] = [],
  parameters: Parameters = {},
): string {
  const path = [cluster, ...segments].map(encodeURIComponent).join("/");
  return `/clusters/${path}${queryString(parameters)}`;
}

export const API_ROOT = "/api/v1";

/** The address of one of a cluster's API routes, given as one segment or several. */
export function apiPath(
  cluster: string,
  route: string | readonly string[] = [],
  parameters: Parameters = {},
): string {
  return API_ROOT + clusterPath(cluster, [route].flat(), parameters);
}

export const SIGN_IN_PATH = "/sign-in";

/** Where to go after signing in: a path of this server, whatever was asked for. */
export function localPath(asked: unknown): string {
  return typeof asked === "string" && /^\/(?![/\\])[!-~]*$/.test(asked) ? asked : "/";
}
