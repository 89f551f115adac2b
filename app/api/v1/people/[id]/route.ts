import { adminWrite } from "@/lib/server/http/administration";
import { methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  PUT: adminWrite<{ id: string }>((admin, body, { id }) => admin.putPerson(body, id)),
  DELETE: adminWrite<{ id: string }>((admin, _body, { id }) => admin.remove("person", id)),
});
