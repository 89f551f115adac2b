import { guardRefusal } from "@/lib/server/http/guards";

export function proxy(request: Request): Response | undefined {
  const refusal = guardRefusal(request);
  return refusal && new Response(refusal.message, { status: refusal.status });
}

// A proxy cuts a body at 10 MB without an error, so the API applies the guards by itself.
export const config = { matcher: "/((?!api/|_next/static/).*)" };
