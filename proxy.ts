import { failureResponse } from "@/lib/server/http/failure";
import { addressRefusal, guardRefusal } from "@/lib/server/http/guards";

export function proxy(request: Request): Response | undefined {
  const refusal = guardRefusal(request) ?? addressRefusal(request);
  if (!refusal) return undefined;
  return new URL(request.url).pathname.startsWith("/api/")
    ? failureResponse(refusal)
    : new Response(refusal.message, { status: refusal.status });
}

// A proxy cuts a body at 10 MB without an error, so the API applies the guards by itself. Of its
// addresses, only those with an escape that is not ASCII come here, and no route has one.
export const config = {
  matcher: ["/((?!api/|_next/static/).*)", "/api/(.*%(?![0-7][0-9a-fA-F]).*)"],
};
