import { adminWrite } from "@/lib/server/http/administration";
import { methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  DELETE: adminWrite<{ id: string }>((admin, _body, { id }) => admin.remove("token", id)),
});
