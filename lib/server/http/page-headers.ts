/** What the proxy tells a page, and the policy that it sends with it. */
export const NONCE_HEADER = "x-apportion-nonce";
/** The page's own path and query, to come back to after signing in. */
export const ADDRESS_HEADER = "x-apportion-address";

/** Bars and charts are drawn with style attributes. React needs `eval` only in development. */
export function contentSecurityPolicy(nonce: string): string {
  const evaluation = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${evaluation}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
