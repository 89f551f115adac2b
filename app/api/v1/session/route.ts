import { LIMITS } from "@/lib/model/limits";
import { jsonIn, readText } from "@/lib/server/http/input";
import { methods, route } from "@/lib/server/http/route";
import { signIn, signOut } from "@/lib/server/identity/sessions";
import { runtime } from "@/lib/server/runtime";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route(({ service }) => service.caller),
  POST: route(
    async ({ request, service }) => {
      runtime().rateLimits.signIns.admit(performance.now());
      return signIn(
        service,
        await jsonIn(await readText(request, LIMITS.signInBytes, "a sign-in")),
      );
    },
    { isPublic: true },
  ),
  DELETE: route(({ request, service }) => signOut(service, request.headers)),
});
