/** Who is offered each form. */
import { type Access, mayDivide, meets, type Need } from "@/lib/access/access";
import { covers } from "@/lib/model/sight";
import type { FormRequest } from "./catalogue";

const FORMS_BY_NEED: Partial<Record<Need, readonly FormRequest["form"][]>> = {
  read: ["fit"],
  lead: [
    "quota",
    "weight",
    "weights",
    "reserve",
    "editReservation",
    "release",
    "workload",
    "scale",
    "upgrading",
    "removeWorkload",
    "finishTask",
    "fix",
    "undo",
    "ask",
    "closeRequest",
  ],
  admin: ["newCluster", "copyCluster", "deleteCluster", "person", "group", "token", "removeHolder"],
};

export function isOffered(access: Access, request: FormRequest): boolean {
  if (request.form === "password") return true;
  // An operator has no one to ask, and declines what a lead would withdraw.
  const isAsking =
    request.form === "ask" ||
    (request.form === "closeRequest" && request.props.decision === "withdraw");
  if (access.isOperator && isAsking) return false;
  const [need = "operator"] =
    Object.entries(FORMS_BY_NEED).find(([, forms]) => forms.includes(request.form)) ?? [];
  if (!meets(access, request.draft ? "operator" : (need as Need))) return false;
  switch (request.form) {
    case "quota":
    case "weight":
      return request.props.role === undefined || mayDivide(access, request.props.role);
    case "weights":
      return request.props.weights.every(({ role }) => mayDivide(access, role));
    case "ask":
    case "closeRequest":
      return covers(access.leads, request.props.role);
    case "editReservation":
    case "release":
      return covers(access.leads, request.props.record.role);
    default:
      return true;
  }
}
