import { adminList, adminWrite } from "@/lib/server/http/administration";
import { methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: adminList("people"),
  POST: adminWrite((admin, body) => admin.putPerson(body)),
});
