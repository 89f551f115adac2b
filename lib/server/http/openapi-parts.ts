import { z } from "zod";
import type { ZodOpenApiOperationObject, ZodOpenApiSchemaObject } from "zod-openapi";
import { clusterIdField } from "@/lib/model/fields";
import { failureSchema } from "@/lib/views/api/schemas";

export type Operation = ZodOpenApiOperationObject;

export const JSON_TYPE = "application/json";
export const path = z.object({ id: clusterIdField });

export function operation(
  summary: string,
  schema: ZodOpenApiSchemaObject,
  rest: Omit<Operation, "responses"> = {},
  { status = 200, type = JSON_TYPE }: { status?: 200 | 201; type?: string } = {},
): Operation {
  return {
    summary,
    ...rest,
    responses: {
      [status]: { description: summary, content: { [type]: { schema } } },
      default: {
        description: "A refusal",
        content: { [JSON_TYPE]: { schema: failureSchema } },
      },
    },
  };
}

export function taking(schema: z.ZodType): Pick<Operation, "requestBody"> {
  return { requestBody: { required: true, content: { [JSON_TYPE]: { schema } } } };
}

export function pageOf(item: z.ZodType): z.ZodType {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}
