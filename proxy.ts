import { NextResponse } from "next/server";
import { failureResponse } from "@/lib/server/http/failure";
import { addressRefusal, guardRefusal } from "@/lib/server/http/guards";
import {
  ADDRESS_HEADER,
  contentSecurityPolicy,
  NONCE_HEADER,
} from "@/lib/server/http/page-headers";

function withPolicy(request: Request): Response {
  const [nonce, { pathname, search }] = [btoa(crypto.randomUUID()), new URL(request.url)];
  const policy = contentSecurityPolicy(nonce);
  const headers = new Headers(request.headers);
  // Next finds the nonce for its own scripts in the request's copy.
  headers.set("content-security-policy", policy);
  headers.set(NONCE_HEADER, nonce);
  headers.set(ADDRESS_HEADER, pathname + search);
  return NextResponse.next({
    request: { headers },
    headers: {
      "content-security-policy": policy,
      "x-content-type-options": "nosniff",
      "referrer-policy": "same-origin",
    },
  });
}

export function proxy(request: Request): Response {
  const refusal = guardRefusal(request) ?? addressRefusal(request);
  if (!refusal) return withPolicy(request);
  return new URL(request.url).pathname.startsWith("/api/")
    ? failureResponse(refusal)
    : new Response(refusal.message, { status: refusal.status });
}

// A proxy cuts a body at 10 MB without an error, so the API applies the guards by itself. Of its
// addresses, only those with an escape that is not ASCII come here, and no route has one.
export const config = {
  matcher: ["/((?!api/|_next/static/).*)", "/api/(.*%(?![0-7][0-9a-fA-F]).*)"],
};
