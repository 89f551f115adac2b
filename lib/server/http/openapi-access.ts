/** The part of the API's description that is about signing in, grants and quota requests. */
import { z } from "zod";
import type { ZodOpenApiPathsObject } from "zod-openapi";
import { API_ROOT } from "@/lib/model/paths";
import { callerSchema, groupSchema, personSchema, tokenSchema } from "@/lib/views/api/holders";
import { previewSchema } from "@/lib/views/api/impact-schema";
import { inboxSchema } from "@/lib/views/api/inbox";
import { answerSchema, askSchema, requestSchema } from "@/lib/views/api/quota-requests";
import {
  credentialsSchema,
  passwordChangeSchema,
  personBodySchema,
  powersSchema,
  tokenBodySchema,
} from "../identity/schemas";
import { writeQuerySchema } from "./input";
import { operation, pageOf, path, taking } from "./openapi-parts";
import { pageQuerySchema } from "./query";

export function accessPaths(cluster: string): ZodOpenApiPathsObject {
  const paged = { requestParams: { query: pageQuerySchema } };
  const byId = { requestParams: { path: z.object({ id: z.string() }) } };
  const [created, session] = [{ status: 201 } as const, z.object({ email: z.string().optional() })];
  return {
    [`${API_ROOT}/session`]: {
      get: operation("The caller, with their grants", callerSchema),
      post: operation("Sign in with a password, which sets a cookie", session, {
        ...taking(credentialsSchema),
        security: [],
      }),
      delete: operation("Sign out", session),
    },
    [`${API_ROOT}/session/password`]: {
      put: operation("Change one's own password", session, taking(passwordChangeSchema)),
    },
    [`${API_ROOT}/people`]: {
      get: operation("People", pageOf(personSchema), paged),
      post: operation("Add a person", personSchema, taking(personBodySchema), created),
    },
    [`${API_ROOT}/people/{id}`]: {
      put: operation("Replace a person", personSchema, { ...byId, ...taking(personBodySchema) }),
      delete: operation("Remove a person", personSchema, byId),
    },
    [`${API_ROOT}/groups`]: {
      get: operation("The provider's groups that have grants", pageOf(groupSchema), paged),
    },
    [`${API_ROOT}/groups/{id}`]: {
      put: operation("Set a group's grants", groupSchema, { ...byId, ...taking(powersSchema) }),
      delete: operation("Remove a group's grants", groupSchema, byId),
    },
    [`${API_ROOT}/tokens`]: {
      get: operation("Tokens", pageOf(tokenSchema), paged),
      post: operation(
        "Make a token, which is shown only now",
        tokenSchema.extend({ token: z.string() }),
        taking(tokenBodySchema),
        created,
      ),
    },
    [`${API_ROOT}/tokens/{id}`]: { delete: operation("Revoke a token", tokenSchema, byId) },
    [`${cluster}/inbox`]: {
      get: operation("What needs the caller's attention", inboxSchema, { requestParams: { path } }),
    },
    [`${cluster}/quota-requests`]: {
      get: operation("Quota requests, the newest first", pageOf(requestSchema), {
        requestParams: { path, query: pageQuerySchema },
      }),
      post: operation(
        "Ask for more quota",
        requestSchema,
        { requestParams: { path }, ...taking(askSchema) },
        created,
      ),
    },
    [`${cluster}/quota-requests/{request}/answer`]: {
      post: operation(
        "Answer a request. An approval also gives its effects",
        previewSchema.partial().extend({ request: requestSchema }),
        {
          requestParams: { path: path.extend({ request: z.string() }), query: writeQuerySchema },
          ...taking(answerSchema),
        },
      ),
    },
  };
}
